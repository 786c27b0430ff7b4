"""Prints how many test cases passed in a run. Fails if one failed, or a target was skipped."""

import collections
import json
import pathlib
import sys
import urllib.parse
from xml.etree import ElementTree

counts: collections.Counter[str] = collections.Counter()
for line in pathlib.Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
    event = json.loads(line)
    if event.get("aborted", {}).get("reason") == "SKIPPED":
        print("Skipped:", event["id"])
        counts["failed"] += 1
    for output in event.get("testResult", {}).get("testActionOutput", []):
        if output["name"] == "test.xml":
            path = urllib.parse.unquote(urllib.parse.urlsplit(output["uri"]).path)
            for case in ElementTree.parse(path).iter("testcase"):
                tags = {child.tag for child in case}
                failed = tags & {"failure", "error"}
                counts["failed" if failed else "skipped" if "skipped" in tags else "passed"] += 1

print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
sys.exit(bool(counts["failed"]))
