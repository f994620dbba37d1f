#!/bin/sh
# Runs the bot under tini, which passes signals on and reaps what a browser leaves.
#
# Started as root, as Compose does, it first becomes the owner of the mounted results folder, so
# that what the bot writes belongs to the host's user. The bot never runs as the host's root.
set -eu

export HOME=/tmp
# With no display, the browser that has no window does the same in less memory.
if [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then export PATH="/opt/headless:$PATH"; fi
if [ "$(id -u)" != 0 ]; then
    exec tini -- lightup-bot "$@"
fi

user=$(stat -c %u results)
# Under rootless Docker, root in here is the host's user, and any other ID is a stranger there.
if [ "$user" = 0 ] && ! grep -q '^ *0 *0 ' /proc/self/uid_map; then
    exec tini -- lightup-bot "$@"
fi
group=$(stat -c %g results)
if [ "$user" = 0 ]; then
    user=$(id -u bot)
    group=$(id -g bot)
fi
# A folder that root owns, perhaps because Docker made it, is opened to both the bot and the host's user.
find results screenshots -maxdepth 0 -user root -exec chmod a+rwx {} +
exec setpriv --reuid "$user" --regid "$group" --clear-groups tini -- lightup-bot "$@"
