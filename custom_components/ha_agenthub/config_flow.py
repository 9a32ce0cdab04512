"""Setting up, discovery, reauthenticating, reconfiguring, and options."""

import re
from collections.abc import Mapping
from typing import Any

import voluptuous as vol
from homeassistant.components import webhook
from homeassistant.config_entries import SOURCE_HASSIO, ConfigEntry, ConfigFlow, ConfigFlowResult, OptionsFlowWithReload
from homeassistant.const import CONF_API_KEY, CONF_HOST, CONF_NAME, CONF_PORT, CONF_URL, CONF_WEBHOOK_ID
from homeassistant.core import callback
from homeassistant.helpers import selector
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.service_info.hassio import HassioServiceInfo
from yarl import URL

from . import cloudhook
from .client import check_hub
from .const import CONF_TIMEOUT, CONF_WEBHOOK, DEFAULT_NAME, DEFAULT_TIMEOUT_S, DEFAULT_URL, DOMAIN
from .models import HubError, WrongKeyError

_KEY = selector.TextSelector({"type": selector.TextSelectorType.PASSWORD})
_TIMEOUT = selector.NumberSelector(
    {"min": 1, "max": 600, "unit_of_measurement": "s", "mode": selector.NumberSelectorMode.BOX}
)
_USER: Any = vol.Schema(
    {
        vol.Required(CONF_URL, default=DEFAULT_URL): str,
        vol.Required(CONF_API_KEY): _KEY,
        vol.Optional(CONF_NAME, default=DEFAULT_NAME): str,
    }
)
_REAUTH: Any = vol.Schema({vol.Required(CONF_API_KEY): _KEY})
_RECONFIGURE: Any = vol.Schema({vol.Required(CONF_URL): str, vol.Optional(CONF_API_KEY): _KEY})
_OPTIONS: Any = vol.Schema(
    {vol.Required(CONF_TIMEOUT, default=DEFAULT_TIMEOUT_S): _TIMEOUT, vol.Optional(CONF_WEBHOOK): bool}
)
_HUB_PAGE = re.compile(r"/(api/health|api/conversation|ws/conversation|ready)$", re.IGNORECASE)


class AgentHubConfigFlow(ConfigFlow, domain=DOMAIN):
    """An entry is a hub's address and its key. The unique id is the address, or the add-on's discovery id."""

    VERSION = 3

    _announced: dict[str, str]

    @staticmethod
    @callback
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlowWithReload:
        """Return the options flow."""
        return AgentHubOptionsFlow()

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Ask for the address and the key."""
        errors: dict[str, str] = {}
        if user_input is not None:
            data, errors = await self._async_check(user_input[CONF_URL], user_input[CONF_API_KEY])
            if not errors:
                await self.async_set_unique_id(data[CONF_URL])
                self._abort_if_unique_id_configured()
                return self.async_create_entry(title=user_input[CONF_NAME].strip() or DEFAULT_NAME, data=data)
        return self._form("user", _USER, user_input, errors)

    async def async_step_hassio(self, discovery_info: HassioServiceInfo) -> ConfigFlowResult:
        """Start when the add-on announces its address and key, which it does again whenever they change."""
        config = discovery_info.config
        url = f"http://{config[CONF_HOST]}:{config[CONF_PORT]}"
        self._announced = {CONF_URL: url, CONF_API_KEY: config[CONF_API_KEY]}
        # An offer that nobody has confirmed yet holds the earlier key.
        for flow in self._async_in_progress(match_context={"unique_id": discovery_info.uuid}):
            self.hass.config_entries.flow.async_abort(flow["flow_id"])
        await self.async_set_unique_id(discovery_info.uuid, raise_on_progress=False)
        self._abort_if_unique_id_configured(updates=self._announced)
        # An add-on that was installed anew has another id, but the same address.
        for entry in self._async_current_entries(include_ignore=False):
            if entry.data[CONF_URL] == url:
                return self.async_update_reload_and_abort(
                    entry, unique_id=discovery_info.uuid, data_updates=self._announced, reason="already_configured"
                )
        return await self.async_step_hassio_confirm()

    async def async_step_hassio_confirm(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Ask only whether to use the add-on."""
        errors: dict[str, str] = {}
        if user_input is not None:
            data, errors = await self._async_check(self._announced[CONF_URL], self._announced[CONF_API_KEY])
            if not errors:
                return self.async_create_entry(title=DEFAULT_NAME, data=data)
        self._set_confirm_only()
        return self.async_show_form(step_id="hassio_confirm", errors=errors)

    async def async_step_reauth(self, entry_data: Mapping[str, Any]) -> ConfigFlowResult:
        """Start when the hub refuses the key."""
        if self._get_reauth_entry().source == SOURCE_HASSIO:
            # Nobody has seen this key, and the next one is being announced.
            return self.async_abort(reason="follows_addon")
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Ask for the new key."""
        entry, errors = self._get_reauth_entry(), dict[str, str]()
        if user_input is not None:
            data, errors = await self._async_check(entry.data[CONF_URL], user_input[CONF_API_KEY])
            if not errors:
                return self.async_update_reload_and_abort(entry, data_updates=data)
        return self._form("reauth_confirm", _REAUTH, None, errors)

    async def async_step_reconfigure(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Change the address, the key or both."""
        entry, errors = self._get_reconfigure_entry(), dict[str, str]()
        if entry.source == SOURCE_HASSIO:
            return self.async_abort(reason="follows_addon")
        if user_input is not None:
            api_key = user_input.get(CONF_API_KEY, "").strip() or entry.data[CONF_API_KEY]
            data, errors = await self._async_check(user_input[CONF_URL], api_key)
            if not errors:
                self._async_abort_entries_match({CONF_URL: data[CONF_URL]})
                return self.async_update_reload_and_abort(entry, unique_id=data[CONF_URL], data_updates=data)
        return self._form("reconfigure", _RECONFIGURE, user_input or {CONF_URL: entry.data[CONF_URL]}, errors)

    def _form(
        self, step: str, schema: Any, values: Mapping[str, Any] | None, errors: dict[str, str]
    ) -> ConfigFlowResult:
        filled = self.add_suggested_values_to_schema(schema, values)
        return self.async_show_form(step_id=step, data_schema=filled, errors=errors)

    async def _async_check(self, address: str, api_key: str) -> tuple[dict[str, str], dict[str, str]]:
        """Return the entry's data, or the form's errors."""
        api_key = api_key.strip()
        if (url := _clean_url(address)) is None:
            return {}, {"base": "invalid_url"}
        # The health route is open to a request with no key, so an empty one would pass.
        if not api_key or not api_key.isprintable():
            return {}, {"base": "invalid_auth"}
        try:
            await check_hub(async_get_clientsession(self.hass), url, api_key)
        except HubError as error:
            return {}, {"base": "invalid_auth" if isinstance(error, WrongKeyError) else "cannot_connect"}
        return {CONF_URL: url, CONF_API_KEY: api_key}, {}


class AgentHubOptionsFlow(OptionsFlowWithReload):
    """Sets how long to wait for the hub, and whether there is a webhook."""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        """Turning the webhook off gives its address up for good, so turning it on again makes a new one."""
        options = self.config_entry.options
        webhook_id = options.get(CONF_WEBHOOK_ID)
        if user_input is None:
            schema = self.add_suggested_values_to_schema(_OPTIONS, {**options, CONF_WEBHOOK: bool(webhook_id)})
            return self.async_show_form(step_id="init", data_schema=schema)
        kept = {CONF_TIMEOUT: user_input[CONF_TIMEOUT]}
        if user_input.get(CONF_WEBHOOK, bool(webhook_id)):
            return await self._async_tell_address(kept | {CONF_WEBHOOK_ID: webhook_id or webhook.async_generate_id()})
        if webhook_id:
            await cloudhook.async_remove(self.hass, webhook_id)
        return self.async_create_entry(data=kept)

    async def _async_tell_address(self, options: dict[str, Any]) -> ConfigFlowResult:
        """It is saved first, so that the address works however the dialog is closed. Only an abort can show a text."""
        if self.hass.config_entries.async_update_entry(self.config_entry, options=options):
            self.hass.config_entries.async_schedule_reload(self.config_entry.entry_id)
        address = await cloudhook.async_address(self.hass, options[CONF_WEBHOOK_ID])
        reason = "webhook_public" if address.is_public else "webhook_own"
        return self.async_abort(reason=reason, description_placeholders={"url": address.url})


def _clean_url(address: str) -> str | None:
    """Take an address as people paste it. A path stays, for a hub behind a proxy, unless it is one of the hub's own."""
    address = address.strip()
    try:
        url = URL(address if "://" in address else f"http://{address}")
    except ValueError:
        return None
    scheme = {"ws": "http", "wss": "https"}.get(url.scheme, url.scheme)
    if scheme not in ("http", "https") or not url.host or url.user or any(map(str.isspace, address)):
        return None
    path = _HUB_PAGE.sub("", url.path.rstrip("/"))
    return str(url.with_scheme(scheme).with_path(path)).rstrip("/")
