#!/bin/sh
# Runs an agenthub command as its own user. Root is needed first, because the Supervisor's volume belongs to root.
set -eu

mkdir -p /data/hub /data/snapshot
chmod 700 /data/hub /data/snapshot
chown -hR agenthub: /data/hub /data/snapshot /data/options.json
exec setpriv --reuid agenthub --regid agenthub --clear-groups --no-new-privs agenthub "$@"
