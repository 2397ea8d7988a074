"""What training is doing, or why it last failed, where the bot and the command line can read it."""

from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from data.training.atomic import read_whole, write_atomically


class State(BaseModel, frozen=True):
    stage: str = ""
    """Empty when no training is running."""
    percent: int = 0
    problem: str = ""
    """For the operator: why the model is not the one that it should be."""


class Journal:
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

    def read(self) -> State:
        try:
            state = State.model_validate_json(read_whole(self._file))
        except (FileNotFoundError, ValidationError):
            return State()
        if state.stage and not self.is_running():
            return State(problem=f"Training was stopped or killed at: {state.stage}. The model stays as it is.")
        return state

    def write(self, state: State) -> None:
        write_atomically(self._file, state.model_dump_json().encode())
