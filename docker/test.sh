#!/usr/bin/env bash
# Builds the real Dockerfile, and runs the real Compose file against the practice service.
set -euo pipefail
cd "$(dirname "$0")/.."

. scripts/check.sh
have() { docker image inspect "$1" >/dev/null 2>&1 || docker pull --quiet "$1" >/dev/null 2>&1; }

if [ -n "${COMPOSE:-}" ]; then
    read -ra compose_command <<<"$COMPOSE"
elif docker compose version >/dev/null 2>&1; then
    compose_command=(docker compose)
else
    compose_command=(docker-compose)
fi

export RUST_IMAGE=${RUST_IMAGE:-rust:1.95-slim-bookworm} BASE_IMAGE=${BASE_IMAGE:-debian:bookworm-slim}
if ! have "$BASE_IMAGE" || ! have "$RUST_IMAGE"; then
    say "The base images cannot be pulled, so local stand-ins are made"
    BASE_IMAGE=lightup-stand-in-debian RUST_IMAGE=lightup-stand-in-rust
    docker/stand-ins.sh "$BASE_IMAGE" "$RUST_IMAGE"
fi

# The test works in a copy of the project, so that its batches leave no files in the original.
work=$(mktemp -d)
cp -R Cargo.toml Cargo.lock config.toml Dockerfile .dockerignore docker-compose.yml crates docker docs src "$work"
cd "$work"
mkdir results screenshots
# When root runs this test, it gives the folders to another user, so that the checks of file
# ownership mean something.
owner=$(id -u)
if [ "$owner" = 0 ]; then owner=1234 && chown "$owner" results screenshots; fi

project=lightuptest$$
files=(-f docker-compose.yml -f docker/practice.yml)
compose() { "${compose_command[@]}" -p "$project" "${files[@]}" "$@"; }
clean_up() {
    docker rm --force "$project-driver" "$project-groups" >/dev/null 2>&1 || true
    compose --profile server down --timeout 1 >/dev/null 2>&1 || true
    docker image ls --quiet --filter "reference=$project*" --format '{{.Repository}}' |
        xargs docker image rm --no-prune >/dev/null 2>&1 || true
    rm -rf "$work"
}
trap clean_up EXIT

results=results/results.jsonl
records() { if [ -f "$results" ]; then wc -l <"$results"; else echo 0; fi; }
all_won() { [ "$(records)" -eq "$1" ] && [ "$(grep -c '"outcome":"won"' "$results")" -eq "$1" ]; }
has_records() { [ "$(records)" -ge "$1" ]; }
bot() { compose ps --all --quiet bot; }

say "Building"
compose --profile server build bot server practice

say "A batch"
check "it ends with status 0" compose run --rm -T -e LIGHTUP_SIZE=7x7,daily -e LIGHTUP_COUNT=2 bot
LIGHTUP_SIZE=10x10 LIGHTUP_DIFFICULTY=hard LIGHTUP_COUNT=3 check "so does up" compose up --exit-code-from bot
check "six games are recorded as won" all_won 6
check "six screenshots belong to the folder's owner" [ "$(find screenshots -name '*.png' -user "$owner" | wc -l)" -eq 6 ]
check "so do the results" [ -n "$(find "$results" -user "$owner")" ]
image=$(docker inspect --format '{{.Image}}' "$(bot)")
check "the image's own user is not root" [ "$(docker run --rm --entrypoint id "$image" -u)" != 0 ]
rm "$results"

say "As on a NAS"
mkdir -m 777 results/nas
echo SERVER_COUNT=300 >.env
PUID=1026 PGID=100 check "a batch plays with PUID and PGID" \
    compose run --rm -T -e LIGHTUP_SIZE=daily -e LIGHTUP_RESULTS=results/nas/r -e LIGHTUP_SCREENSHOTS=results/nas bot
check "its files have them" [ "$(find results/nas -type f -exec stat -c %u:%g {} + | sort -u)" = 1026:100 ]
rm -r results/nas
docker run --detach --name "$project-groups" --user root --group-add 4321 "$image" practice >/dev/null
has_group() { docker top "$project-groups" -o pid,supgid,comm | grep -q ' 4321  *lightup-bot'; }
check "an added group is kept, and root's is not" eventually has_group
check "the server's count is no batch's" [ "$(compose run --rm -T --entrypoint printenv bot LIGHTUP_COUNT)" = 10 ]
echo LIGHTUP_EVERY=24h >.env
check "a schedule under a batch's names is refused" grep -q SERVER_EVERY <(compose run --rm -T bot 2>&1)
rm .env

say "Selectors from config.toml"
echo 'done = "#no-such-button"' >>config.toml
check "the bot reads them" grep -q no-such-button <(compose run --rm -T -e LIGHTUP_RETRIES=0 bot 2>&1)
sed -i.old '$d' config.toml
rm "$results"

say "docker stop in the middle of a batch"
LIGHTUP_COUNT=forever compose up --detach bot
check "games are played" eventually has_records 2
check "nothing runs as root" [ -z "$(docker top "$(bot)" -o pid,uid | awk '$2 == 0')" ]
compose stop bot
check "the bot ended by itself, within the grace period" [ "$(docker inspect --format '{{.State.ExitCode}}' "$(bot)")" = 130 ]
check "it printed the summary" grep -q 'games a minute' <(docker logs "$(bot)")
check "every record is whole" all_won "$(records)"
rm "$results"

say "A driver in another container, killed in the middle of a batch"
docker run --detach --init --name "$project-driver" --network "${project}_default" --network-alias driver \
    --entrypoint chromedriver "$image" --port=4444 --url-base=wd/hub --allowed-ips= '--allowed-origins=*' >/dev/null
LIGHTUP_COUNT=12 LIGHTUP_WEBDRIVER=http://driver:4444/wd/hub compose up --detach bot
check "games are played" eventually has_records 3
docker kill "$project-driver" >/dev/null
sleep 3
docker start "$project-driver" >/dev/null
check "the batch ends with status 0" [ "$(docker wait "$(bot)")" = 0 ]
docker logs "$(bot)"
check "twelve games are recorded once each, as won" all_won 12
check "one took more than one attempt" grep -qv '"attempts":1,' "$results"
rm "$results"

say "A secret from a file, by the manual's recipe"
sed -n '/^services:$/,/^    file: /p' docs/notices.md >docker-compose.override.yml
files+=(-f docker-compose.override.yml)
mkdir secrets
# The practice site cannot receive notices, but its 404 shows that the notice went to this address.
echo http://practice:8023/secret-topic >secrets/notify
chown "$owner" secrets/notify
chmod 600 secrets/notify
compose --profile server run --rm -T server doctor >doctor.log 2>&1 || true
check "the bot posts to the address in the file" grep 'notify .*status 404' doctor.log
check "it does not print the address" [ "$(grep -c secret-topic doctor.log)" = 0 ]

say "The server, killed in the middle of a round and then frozen"
export SERVER_PORT=$((20000 + $$ % 10000))
LIGHTUP_PUBLIC_URL=https://home.example/lightup/ SERVER_SIZE=weekly LIGHTUP_INPUT=script \
    compose --profile server up --detach server
server=$(compose --profile server ps --quiet server)
is() { [ "$(docker inspect --format "{{$1}}" "$server")" = "$2" ]; }
is_waiting() { docker exec "$server" lightup-bot status | grep -q waiting; }
signal_bot() {
    docker exec "$server" bash -c "for name in /proc/*/comm; do
        if grep -qsx lightup-bot \$name && grep -qsa play \${name%comm}cmdline; then kill -$1 \${name//[^0-9]}; fi
    done"
}
won_dates() { grep '"outcome":"won"' "$results" | grep -o '"date":"[^"]*"'; }
check "games are played" eventually has_records 3
check "in the headless shell" grep -q headless-shell <(docker top "$server")
signal_bot KILL || true
check "the service comes back" eventually is .RestartCount 1
check "it goes on" eventually has_records 16
check "it finishes its round" eventually is_waiting
check "it is healthy" eventually is .State.Health.Status healthy
check "the host reaches its page" grep -q '30 of 3. games won' <(curl -s "http://127.0.0.1:$SERVER_PORT/")
check "only on loopback" [ "$(docker port "$server" 8080)" = "127.0.0.1:$SERVER_PORT" ]
status_by_name() { curl -s -o /dev/null -w '%{http_code}' -H "Host: $1" "http://127.0.0.1:$SERVER_PORT/"; }
check "a foreign name is refused" [ "$(status_by_name stranger.example)" = 403 ]
check "the public name is let in" [ "$(status_by_name home.example)" = 200 ]
check "Docker does not know the secret" [ "$(docker inspect "$server" | grep -c secret-topic)" = 0 ]
check "each of the 30 dates is won" [ "$(won_dates | sort -u | wc -l)" = 30 ]
check "none is won twice" [ "$(won_dates | wc -l)" = 30 ]
check "no browser is open between rounds" [ "$(docker top "$server" | grep -c chrom)" = 0 ]
signal_bot STOP
check "a frozen bot turns unhealthy" eventually is .State.Health.Status unhealthy
docker logs --tail 5 "$server"

say "The grid profile, which is only validated"
check "Compose accepts it" compose --profile grid config --quiet

summary
