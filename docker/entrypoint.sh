#!/bin/sh
# Runs the bot under tini, which passes signals on and reaps what a browser leaves.
#
# Started as root, as Compose does, it first becomes PUID and PGID, or else the owner of the mounted
# results folder, so that what the bot writes belongs to the host's user. The bot never runs as the
# host's root.
set -eu

refuse() {
    echo "error: $1" >&2
    exit 2
}

if [ -n "${MISPLACED_SERVER_SETTINGS:-}" ]; then
    refuse "LIGHTUP_EVERY and LIGHTUP_AT are no settings of Compose. Give the server's as SERVER_EVERY or SERVER_AT, SERVER_SIZE, SERVER_DIFFICULTY, SERVER_COUNT and SERVER_DATE."
fi
# A time of day takes the place of the server's usual period.
if [ "${LIGHTUP_AT:-auto}" != auto ]; then unset LIGHTUP_EVERY; fi

export HOME=/tmp
# With no display, the browser that has no window does the same in less memory.
if [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then export PATH="/opt/headless:$PATH"; fi
if [ "$(id -u)" != 0 ]; then
    exec tini -- lightup-bot "$@"
fi

case ${PUID:-}${PGID:-} in
*[!0-9]*) refuse "PUID and PGID must be numbers, as the command id prints them." ;;
esac
user=${PUID:-$(stat -c %u results)}
group=${PGID:-$(stat -c %g results)}
# Under rootless Docker, root in here is the host's user, and any other ID is a stranger there.
if [ "$user" -eq 0 ] && ! grep -q '^ *0 *0 ' /proc/self/uid_map; then
    exec tini -- lightup-bot "$@"
fi
if [ "$user" -eq 0 ]; then user=$(id -u bot); fi
if [ "$group" -eq 0 ]; then group=$(id -g bot); fi
# Those of --group-add stay, and root's own does not.
groups=$(id -G | tr ' ' '\n' | grep -vx 0 | paste -sd , -)
# A folder that root owns, perhaps because Docker made it, is opened to both the bot and the host's user.
find results screenshots -maxdepth 0 -user root -exec chmod a+rwx {} +
exec setpriv --reuid "$user" --regid "$group" --groups "${groups:-$group}" tini -- lightup-bot "$@"
