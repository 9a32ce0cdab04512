# Our own assessment: Home Assistant gives a custom integration no tier.
rules:
  # Bronze
  action-setup: done
  appropriate-polling:
    status: exempt
    comment: The hub pushes its state. Nothing is polled.
  brands: done
  common-modules: done
  config-flow: done
  config-flow-test-coverage:
    status: done
    comment: docs/contributing.md#the-integrations-quality
  dependency-transparency:
    status: exempt
    comment: There are no requirements. The client is part of the integration.
  docs-actions:
    status: done
    comment: docs/automations.md#actions
  docs-conditions:
    status: exempt
    comment: There are no conditions of its own.
  docs-high-level-description:
    status: done
    comment: docs/install.md#the-integration
  docs-installation-instructions:
    status: done
    comment: docs/install.md#the-integration
  docs-removal-instructions:
    status: done
    comment: docs/install.md#removing
  docs-triggers:
    status: exempt
    comment: There are no triggers of its own. Its events are in docs/automations.md#events
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data: done
  test-before-configure: done
  test-before-setup:
    status: exempt
    comment: >-
      The entry loads while the hub is down or refuses the key, because only a loaded conversation agent can tell a
      speaker so. It connects in the background, keeps trying, and starts reauthentication from there.
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters:
    status: done
    comment: docs/install.md#the-integrations-settings
  docs-installation-parameters:
    status: done
    comment: docs/install.md#the-integrations-settings
  entity-unavailable:
    status: done
    comment: The connection sensor and the conversation agent stay available, to tell that the hub is down.
  integration-owner:
    status: done
    comment: A release names its repository's owner in the manifest. A checkout has no address yet, and names nobody.
  log-when-unavailable: done
  parallel-updates: done
  reauthentication-flow: done
  test-coverage:
    status: done
    comment: docs/contributing.md#the-integrations-quality

  # Gold
  devices: done
  diagnostics: done
  discovery:
    status: done
    comment: The add-on is discovered through the Supervisor. Any other hub does not announce itself.
  discovery-update-info: done
  docs-data-update:
    status: done
    comment: docs/automations.md#entities
  docs-examples:
    status: done
    comment: docs/automations.md#blueprints
  docs-known-limitations:
    status: done
    comment: docs/install.md#known-limits
  docs-supported-devices:
    status: exempt
    comment: It connects to a service. What the hub can control is in docs/speech.md
  docs-supported-functions:
    status: done
    comment: docs/automations.md#entities
  docs-troubleshooting:
    status: done
    comment: docs/troubleshooting.md#troubleshooting
  docs-use-cases:
    status: done
    comment: docs/automations.md#automations
  dynamic-devices:
    status: exempt
    comment: An entry has one device, the hub.
  entity-category: done
  entity-device-class: done
  entity-disabled-by-default:
    status: exempt
    comment: There are eight entities, and none changes while the hub is idle, except as old turns drop out of a figure.
  entity-translations: done
  exception-translations:
    status: done
    comment: A detail that the hub or a validator adds to a message may be in English.
  icon-translations: done
  reconfiguration-flow: done
  repair-issues: done
  stale-devices:
    status: exempt
    comment: An entry has one device, which goes with it.

  # Platinum
  async-dependency: done
  inject-websession: done
  strict-typing: done
