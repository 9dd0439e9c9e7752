"""Opening a campaign, and the campaign at a glance."""

from fastapi import APIRouter, Request, Response

from rollbook.api import shapes
from rollbook.api.bodies import read_json
from rollbook.api.callers import Reading, Visiting, is_admin
from rollbook.api.openapi import LANG, gives, with_body
from rollbook.api.replies import json_reply, language_of
from rollbook.api.service import service_of
from rollbook.campaign.fields import validated
from rollbook.campaign.words import WORDS
from rollbook.ledger.keeping import open_campaign
from rollbook.projections.campaign import show_campaign, show_me
from rollbook.refusal import Reason

ADMIN_TOKEN_NEEDED = Reason(
    401,
    "admin_token_needed",
    "creating a campaign here needs the server's admin token",
    "créer une campagne ici demande le jeton d’administration du serveur",
)

router = APIRouter(prefix="/v1/campaigns", tags=["Campaigns"])


@router.post(
    "",
    status_code=201,
    responses=gives(shapes.OpenedCampaign, 201),
    openapi_extra=with_body("NewCampaign")
    | {"parameters": [LANG], "security": [{}, {"HTTPBearer": []}]},
)
async def create_campaign(request: Request) -> Response:
    """Open a campaign, and get its GM's token. Needs the admin token if the server has one."""
    service = service_of(request)
    if not is_admin(request):
        raise ADMIN_TOKEN_NEEDED()
    new = validated(shapes.NewCampaign, await read_json(request))
    gm_name = new.gm_name or WORDS["gm"].say(language_of(request))
    (entry, head), token = await open_campaign(
        service.ledger, new.name, new.system, new.options or {}, gm_name
    )
    id = head.campaign.id
    opened = {"id": id, "member": entry.author, "token": token, "receipt": head.sign(entry)}
    opened["public_key"] = head.campaign.public_key
    return json_reply(opened, 201, {"Location": f"/v1/campaigns/{id}"})


@router.get("/{id}", responses=gives(shapes.Campaign))
async def get_campaign(reader: Reading) -> Response:
    """Its options, members, clock, combat and signing key."""
    return json_reply(show_campaign(reader), headers={"ETag": f'"{reader.campaign.seq}"'})


@router.get("/{id}/me", responses=gives(shapes.Me))
async def get_me(visit: Visiting) -> Response:
    """Your role, your characters and the seal of your next dice."""
    return json_reply(show_me(visit.reader, visit.caller.member))
