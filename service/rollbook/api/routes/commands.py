"""The one route that plays."""

from fastapi import APIRouter, Response
from fastapi import Request as HttpRequest

from rollbook.api import shapes
from rollbook.api.openapi import PROOF, a_write, gives
from rollbook.api.replies import json_reply, language_of
from rollbook.api.writing import Write
from rollbook.campaign.decide import check_may_write, check_role
from rollbook.campaign.entry import Json
from rollbook.campaign.memory import Fate
from rollbook.campaign.scribe import Request
from rollbook.projections.entries import proof_of, show_entry
from rollbook.projections.voice import Voice

router = APIRouter(tags=["Play"])


@router.post(
    "/v1/campaigns/{id}/commands",
    status_code=201,
    responses=gives(shapes.Entry, 201),
    openapi_extra=a_write(PROOF, body="Command"),
)
async def send_command(request: HttpRequest) -> Response:
    """Decide a command and record it as one entry. The reply follows a durable commit."""
    write = Write(request)
    whole, head = await write.submit(_command)
    entry = whole.as_seen_by(write.caller.member.viewer)
    view = show_entry(entry, Voice(write.rules, language_of(request), head.campaign), Fate())
    view["receipt"] = head.sign(whole)
    if request.scope["query_string"] and request.query_params.get("proof") in ("true", "1"):
        view["proof"] = proof_of(entry)
    return json_reply(view, 201, {"ETag": f'"{entry.seq}"'})


def _command(write: Write, body: Json) -> Request:
    author = write.caller.member
    check_may_write(author)
    check_role(author, write.rules.kind_of(body), body["type"])
    return Request(author, body, write.rules.parse(body))
