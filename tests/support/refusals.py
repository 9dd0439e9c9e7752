"""The table of docs/refusals.md. Print it with `python -m tests.support.refusals`."""

import re

from rollbook.api.app import create_app
from rollbook.refusal import Reason


def table():
    create_app().openapi()  # loads every route and every system
    first = {}
    for reason in Reason.declared:
        first.setdefault((reason.status, reason.code), reason.detail.en)
    rows = ["| Status | Code | Says, for example |", "|---|---|---|"]
    for (status, code), detail in sorted(first.items()):
        says = re.sub(r"{(\w+)[^}]*}", lambda name: name[1].upper(), detail.replace("{hint}", ""))
        rows.append(f"| {status} | `{code}` | {says} |")
    return "\n".join(rows)


if __name__ == "__main__":
    print(table())
