"""Runs one of the tool's commands over a whole store on Spark, and gathers its results as Parquet.

    spark-submit job.py --out results -- audit s3://my-bucket/live --trusted /shared/allowed_signers

Each task runs the tool on one share of the listing. Every executor needs the tool, the AWS_ variables,
and any file that the command names.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

SCHEMA = "share int, save string, ok boolean, error string, game string, head string, result string"
Row = tuple[int, str | None, bool, str | None, str | None, str | None, str]


def run_share(command: list[str], shares: int, number: int) -> Iterator[Row]:
    """Yields a row for each line that the tool prints. It raises if the share is cut short, so Spark runs it again."""
    arguments = [*command, "--json", "--share", f"{number}/{shares}"]
    one_core = {**os.environ, "RAYON_NUM_THREADS": "1"}
    with (
        tempfile.TemporaryFile("w+", errors="replace") as messages,
        subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=messages, env=one_core, encoding="utf-8") as tool,
    ):
        for line in tool.stdout or []:
            result = json.loads(line)
            if "share_done" in result:
                return
            save, error, game, head = (result.get(name) for name in ("save", "error", "game", "head"))
            # A receipt has two heads, and a group of `triage` has no `ok`.
            head = head if isinstance(head, str) else None
            yield number, save, result.get("ok", False), error, game, head, line.rstrip()
        status = tool.wait()
        messages.seek(0)
        raise RuntimeError(f"the share {number}/{shares} ended with status {status}: {messages.read()[-2000:]}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--out", required=True, help="a new folder for the results, which every executor can reach")
    parser.add_argument("--shares", type=int, default=64, help="how many tasks to make")
    parser.add_argument("--tool", default="sunstone-replay", help="the tool, as the executors find it")
    parser.add_argument("command", nargs="+", help="after --, the command and its arguments")
    options = parser.parse_args()
    if options.shares < 1:
        parser.error("--shares must be 1 or more")

    spark = SparkSession.builder.appName(f"sunstone {options.command[0]}").getOrCreate()
    try:
        numbers = spark.sparkContext.parallelize(range(1, options.shares + 1), options.shares)
        rows = numbers.flatMap(partial(run_share, [options.tool, *options.command], options.shares))
        spark.createDataFrame(rows, SCHEMA).write.parquet(options.out)
        results = spark.read.parquet(options.out)
        not_ok, failed = results.where("not ok").count(), results.where("error is not null").count()
        print(f"{results.count()} results in {options.out}: {not_ok} not ok, of which {failed} have an error")
        return 1 if not_ok else 0
    except (Py4JError, PySparkException) as error:  # Python's own status would be 1, which means a finding.
        print(f"the job could not be done: {error}", file=sys.stderr)
        return 2
    finally:
        spark.stop()


if __name__ == "__main__":
    sys.exit(main())
