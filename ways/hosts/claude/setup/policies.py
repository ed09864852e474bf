"""Settings under which Claude Code does not run a hook that is wired correctly."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ways.base import places
from ways.hosts.claude.settings import Settings, enabled_in
from ways.hosts.claude.setup import plugin
from ways.hosts.claude.setup.wiring import Handler
from ways.hosts.fields import part

_PASTE = "ask your administrator to allow skills, or put `ways install --print` in your settings.json"
_ASK_TO_WIRE = "ask your administrator to put `ways install --print` in the managed settings"


class Block(NamedTuple):
    cause: str
    fix: str


def blocks(every_file: list[Settings], ours: list[Handler]) -> Iterator[Block]:
    """What stops our handlers, or would stop the plugin folder if we are not wired yet."""
    managed = [file for file in every_file if file.scope == "managed"]
    scopes = {handler.scope for handler in ours} or {"plugin"}
    is_managed = "managed" in scopes  # nobody else can turn off an administrator's hooks
    is_off, where = _deciding(managed if is_managed else every_file, "disableAllHooks")
    if is_off:
        yield Block(f"disableAllHooks is set in {where}", "remove that setting, or ask whoever owns the file")
    if is_managed:
        return
    is_approved = scopes == {"marketplace"} and any(key.startswith("ways@") for key in enabled_in(managed))
    only_managed, where = _deciding(managed, "allowManagedHooksOnly")
    if only_managed and not is_approved:
        yield Block(f"allowManagedHooksOnly in {where} stops every hook but an administrator's", _ASK_TO_WIRE)
    if scopes != {"marketplace"} and (reserving := _plugin_only(managed, "hooks")):
        yield Block(f"strictPluginOnlyCustomization in {reserving} stops hooks of your own", _ASK_TO_WIRE)
    if scopes == {"plugin"}:
        yield from _plugin_folder_barred(managed)
        yield from _plugin_off(every_file, "ways@skills-dir")


def mod_blocks(every_file: list[Settings]) -> Iterator[Block]:
    """What stops the mod, and leaves the command hooks to serve."""
    managed = [file for file in every_file if file.scope == "managed"]
    for file in managed:
        guard = part(part(file.values, "pluginConfigs"), "cc-plugin-sec-default@builtin")
        if part(guard, "options").get("allowManagedModsOnly"):
            cause = f"allowManagedModsOnly is set in {places.pretty(file.path)}"
            yield Block(cause, "none is needed; they give the same ways")
    yield from _plugin_folder_barred(managed)
    yield from _plugin_off(every_file, plugin.MOD_KEY)


def _deciding(files: list[Settings], key: str, under: str = "") -> tuple[Any, str]:
    """A key's value in the file of highest precedence that has it, and that file's name."""
    for file in reversed(files):
        values = part(file.values, under) if under else file.values
        if key in values:
            return values[key], places.pretty(file.path)
    return None, ""


def _plugin_only(managed: list[Settings], surface: str) -> str | None:
    """The file that reserves hooks, skills or the like for approved plugins."""
    key = "strictPluginOnlyCustomization"
    value, where = _deciding(managed, key)
    if value is True:
        return where
    return _listing(managed, key, surface) if isinstance(value, list) else None


def _plugin_folder_barred(managed: list[Settings]) -> Iterator[Block]:
    if _plugin_only(managed, "hooks") is None and (where := _plugin_only(managed, "skills")):
        yield Block(f"strictPluginOnlyCustomization in {where} keeps our plugin folder from loading", _PASTE)
    source = {"source": "skills-dir"}
    known, where = _deciding(managed, "strictKnownMarketplaces")
    if isinstance(known, list) and not _listing(managed, "strictKnownMarketplaces", source):
        cause = f"strictKnownMarketplaces in {where} lacks skills-dir, so our plugin folder is not loaded"
        yield Block(cause, 'ask your administrator to add {"source": "skills-dir"} to it')
    if barring := _listing(managed, "blockedMarketplaces", source):
        cause = f"blockedMarketplaces in {barring} has skills-dir, so our plugin folder is not loaded"
        yield Block(cause, "ask your administrator to remove that entry")


def _listing(managed: list[Settings], key: str, item: object) -> str | None:
    """The file whose list has this item. The lists of an administrator's files add up."""
    for file in managed:
        listed = file.values.get(key)
        if isinstance(listed, list) and item in listed:
            return places.pretty(file.path)
    return None


def _plugin_off(files: list[Settings], key: str) -> Iterator[Block]:
    is_on, where = _deciding(files, key, under="enabledPlugins")
    if where and is_on is not True:
        yield Block(f"{key} is turned off under enabledPlugins in {where}", "remove that setting")
