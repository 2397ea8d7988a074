"""Discord's size limits, most of which simcord does not enforce."""

from simcord.components import walk_components

ROW, BUTTON, STRING_SELECT, TEXT = 1, 2, 3, 10


def check_request(body):
    """Checks whatever message, form or choice list a request to Discord carries."""
    if not isinstance(body, dict):
        return
    check_request(body.get("data"))
    choices = body.get("choices", [])
    assert len(choices) <= 25
    assert all(1 <= len(choice["name"]) <= 100 and len(str(choice["value"])) <= 100 for choice in choices), choices
    assert len(body.get("content") or "") <= 2000
    assert len(body.get("custom_id", "")) <= 100
    assert len(body.get("title", "")) <= 45
    assert len(body.get("attachments") or []) <= 10
    check_components(list(walk_components(body.get("components") or [])))


def check_components(parts):
    assert len(parts) <= 40
    assert sum(len(part["content"]) for part in parts if part["type"] == TEXT) <= 4000
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    assert len(ids) == len(set(ids)), ids
    assert all(len(custom_id) <= 100 for custom_id in ids), ids
    for part in parts:
        if part["type"] == ROW:
            assert 1 <= len(part["components"]) <= 5
        if part["type"] == BUTTON:
            assert 1 <= len(part["label"]) <= 80
            assert len(part.get("url", "")) <= 512
        if part["type"] == STRING_SELECT:
            assert 1 <= len(part["options"]) <= 25
            assert len(part.get("placeholder", "")) <= 150
            assert all(len(option[key]) <= 100 for option in part["options"] for key in ("label", "value"))
