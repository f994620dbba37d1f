#!/bin/sh
# Runs the bot under tini, which forwards signals and reaps the processes that a browser leaves.
#
# Compose starts this script as root. The script then switches to the user and group that PUID and
# PGID name, or else to the owner of the mounted results folder, so that the files which the bot
# writes belong to the host's user. The bot never runs as the host's root.
set -eu

refuse() {
    echo "error: $1" >&2
    exit 2
}

if [ -n "${MISPLACED_SERVER_SETTINGS:-}" ]; then
    refuse "LIGHTUP_EVERY and LIGHTUP_AT do not work with Compose. Set up the server with SERVER_EVERY or SERVER_AT, SERVER_SIZE, SERVER_DIFFICULTY, SERVER_COUNT and SERVER_DATE."
fi
# The server has a period by default. If a time of day is given, that replaces the period.
if [ "${LIGHTUP_AT:-auto}" != auto ]; then unset LIGHTUP_EVERY; fi

export HOME=/tmp
# Without a display, use Chromium's headless shell, which needs less memory than the full browser.
if [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then export PATH="/opt/headless:$PATH"; fi
if [ "$(id -u)" != 0 ]; then
    exec tini -- lightup-bot "$@"
fi

case ${PUID:-}${PGID:-} in
*[!0-9]*) refuse "PUID and PGID must be numbers, as the command id prints them." ;;
esac
user=${PUID:-$(stat -c %u results)}
group=${PGID:-$(stat -c %g results)}
# Under rootless Docker, the container's root is the host's ordinary user, so the bot stays root.
# Files of any other ID would belong to an unknown user on the host.
if [ "$user" -eq 0 ] && ! grep -q '^ *0 *0 ' /proc/self/uid_map; then
    exec tini -- lightup-bot "$@"
fi
if [ "$user" -eq 0 ]; then user=$(id -u bot); fi
if [ "$group" -eq 0 ]; then group=$(id -g bot); fi
# Keep the groups that --group-add has added, but drop the group root.
groups=$(id -G | tr ' ' '\n' | grep -vx 0 | paste -sd , -)
# Docker creates a missing folder as root's. Make such a folder writable for everyone, so that both
# the bot and the host's user can use it.
find results screenshots -maxdepth 0 -user root -exec chmod a+rwx {} +
exec setpriv --reuid "$user" --regid "$group" --groups "${groups:-$group}" tini -- lightup-bot "$@"
