import gc
import sys

from bot.core.runtime import heavy_work


def settings():
    return gc.get_threshold(), sys.getswitchinterval()


def test_the_settings_hold_until_the_last_of_overlapping_jobs_ends():
    usual, first, second = settings(), heavy_work(), heavy_work()
    first.__enter__()
    during = settings()
    with second:
        first.__exit__(None, None, None)
        assert settings() == during != usual
    assert settings() == usual
