"""What training is doing, or why it last failed, where the bot and the command line can read it."""

from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from data.models import read_whole, write_atomically


class TrainingStatus(BaseModel, frozen=True):
    stage: str = ""
    """Empty when no training is running."""
    percent: int = 0
    problem: str = ""
    """For the operator: why the model is not the one that it should be."""


class StatusFile:
    def __init__(self, data_dir: Path) -> None:
        self._file = data_dir / "models" / "training.json"

    def lock(self) -> FileLock:
        """Held for the whole of a training. The system frees it if the process dies."""
        return FileLock(self._file.with_suffix(".lock"))

    def is_running(self) -> bool:
        try:
            with self.lock().acquire(blocking=False):
                return False
        except Timeout:
            return True

    def read(self) -> TrainingStatus:
        try:
            status = TrainingStatus.model_validate_json(read_whole(self._file))
        except (FileNotFoundError, ValidationError):
            return TrainingStatus()
        if status.stage and not self.is_running():
            return TrainingStatus(
                problem=f"Training was stopped or killed at: {status.stage}. The model stays as it is."
            )
        return status

    def write(self, status: TrainingStatus) -> None:
        write_atomically(self._file, status.model_dump_json().encode())
