"""The first answer and the time for picks, beside another checkout, such as an earlier release.

uv run python -m tests.benchmarks.checkouts [--peer CHECKOUT] [--runs 3]

Both run on this environment's libraries, in turns. A first answer is timed from the start of the process, on an empty
data folder: until `usher like Alien` ends, and until the demo's page has been fetched. Picks come from the model that
the first of those builds, for users of the starter pack. For 0.2.0, begin with `uv run --with aiolimiter`.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from pathlib import Path
from statistics import median

HERE = Path(__file__).parents[2]
SIZES = (5, 20, 200)
GROUP = 30


def path_for(checkout):
    """The inherited path may hold libraries that only an older checkout needs."""
    return os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")]))


def python_in(checkout, *arguments, home=None, **options):
    environment = os.environ | {
        "PYTHONPATH": path_for(checkout.absolute()),
        "USHER_OFFLINE": "1",
        "USHER_DATABASE_URL": "",
    }
    environment |= {"USHER_DATA_DIR": str(home)} if home else {}
    return subprocess.Popen([sys.executable, *arguments], cwd=checkout, env=environment, text=True, **options)


def output_of(checkout, *arguments, home=None):
    with python_in(checkout, *arguments, home=home, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        output, errors = process.communicate()
    assert process.returncode == 0, errors
    return output


def first_list(checkout, home):
    start = time.perf_counter()
    assert "Aliens" in output_of(checkout, "-m", "bot", "like", "Alien", home=home)
    return time.perf_counter() - start


def first_page(checkout, home):
    start, pipes = time.perf_counter(), {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with python_in(checkout, "-m", "bot", "demo", "--no-browser", home=home, **pipes) as process:
        try:
            url = next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
                assert page.read()
            return time.perf_counter() - start
        finally:
            process.terminate()


def picks(model_folder):
    """Median seconds. It runs in the checkout that is measured, so it uses only the public interface."""
    from threadpoolctl import threadpool_limits

    from data.datasets import STARTER_PACK, load_dataset
    from engine import Recommender

    model, ratings = Recommender.load(model_folder), load_dataset(STARTER_PACK).ratings.sample(frac=1, random_state=0)
    users = [
        list(zip(own["movie_id"].tolist(), own["rating"].tolist(), strict=True))
        for _, own in ratings.groupby("user_id")
    ]

    def seconds(answer, cases):
        answer(cases[0])
        times = []
        for case in cases:
            start = time.perf_counter()
            assert answer(case)
            times.append(time.perf_counter() - start)
        return median(times)

    members = {size: [dict(own[:size]) for own in users if len(own) >= size] for size in SIZES}
    groups = [list(map(dict, users[first : first + GROUP])) for first in range(0, len(users) - GROUP, GROUP)]
    with threadpool_limits(1):
        alone = {f"Picks for {size} ratings": seconds(model.recommend, members[size]) for size in SIZES}
        return alone | {f"Picks for a group of {GROUP}": seconds(model.recommend_group, groups)}


def measure(checkouts, runs):
    times = defaultdict(lambda: defaultdict(list))
    for checkout in checkouts:
        output_of(checkout, "-m", "compileall", "-q", "bot", "data", "engine")  # as installing does
    for checkout in checkouts * runs:
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder, "home")
            times["`usher like Alien`, first run"][checkout].append(first_list(checkout, home))
            times["The demo's page, first run"][checkout].append(first_page(checkout, Path(folder, "other")))
            (model_folder,) = home.glob("models/model-*")
            for name, seconds in json.loads(output_of(checkout, "-P", __file__, f"--picks={model_folder}")).items():
                times[name][checkout].append(seconds)

    columns = ["This checkout", *(["The other", "Times faster"] if checkouts[1:] else [])]
    print(f"Medians of {runs} runs\n\n| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for name, by_checkout in times.items():
        ours, *theirs = map(median, by_checkout.values())
        cells = [f"{each:.1f} s" if "first run" in name else f"{1000 * each:.2f} ms" for each in (ours, *theirs)]
        print(f"| {name} | {' | '.join([*cells, *(f'{each / ours:.1f}' for each in theirs)])} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="another checkout")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--picks", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.picks:
        print(json.dumps(picks(options.picks)))
    else:
        measure([HERE, *([options.peer] if options.peer else [])], options.runs)
