"""Stands in for `gh api`, with the comments of pull request 7 in the file that $COMMENTS names."""

import argparse
import json
import os
import pathlib
import subprocess

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["api"])
parser.add_argument("endpoint")
for flag in ("--method", "--field", "--jq"):
    parser.add_argument(flag)
for flag in ("--paginate", "--silent"):
    parser.add_argument(flag, action="store_true")
flags = parser.parse_args()

store = pathlib.Path(os.environ["COMMENTS"])
comments = json.loads(store.read_bytes())
endpoint = flags.endpoint.removeprefix("repos/us/runtime/issues/")
if flags.method == "PATCH":
    (comment,) = (each for each in comments if endpoint == f"comments/{each['id']}")
else:
    assert endpoint == "7/comments"
    comment = {"id": len(comments) + 1, "user": {"login": "github-actions[bot]"}}
    comments.append(comment)
if flags.method:
    comment["body"] = pathlib.Path(flags.field.removeprefix("body=@")).read_text("utf-8")
    store.write_text(json.dumps(comments))
else:
    subprocess.run(["jq", "--raw-output", flags.jq, store], check=True)
