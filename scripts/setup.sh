#!/usr/bin/env bash
# Installs each of the named programs that is missing, and says so first. If it cannot install one,
# it tells the user what to install.
#
# Usage: setup.sh (browser | chrome | firefox | cc | xvfb | pulseaudio | ntfy | prometheus |
#                  nginx | caddy | latex | python | shellcheck | debootstrap | wine)...
# `browser` accepts either Chrome or Firefox without a driver, because the bot can download one. The
# tests must not use the network, so `chrome` and `firefox` install the driver too.
set -euo pipefail

PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:$HOME/.local/bin

# Succeeds if any of the arguments is an installed program. It uses `type -P`, because `command -v`
# would also find this script's own functions, such as `firefox`.
has() {
    for name in "$@"; do
        if type -P "$name" >/dev/null; then return 0; fi
    done
    return 1
}
has_chrome() { has chromium chromium-browser google-chrome google-chrome-stable "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; }
has_firefox() { has firefox firefox-esr /Applications/Firefox.app/Contents/MacOS/firefox; }
has_chromedriver() { has chromedriver chromium.chromedriver; }
has_geckodriver() { has geckodriver firefox.geckodriver; }

run() {
    echo "+ $*" >&2
    "$@"
}

give_up() {
    echo "$1 is missing, and could not be installed. $2" >&2
    exit 3
}

is_ubuntu() { grep -qs '^ID=ubuntu' /etc/os-release; }

# Usage: install DESCRIPTION APT DNF PACMAN BREW
# The last four arguments list the packages for each package manager. An empty list means that this
# manager does not have the program.
install() {
    local what=$1 command=() runner=(run)
    if has apt-get && [ -n "$2" ]; then
        read -ra command <<<"apt-get install -y --no-install-recommends $2"
    elif has dnf && [ -n "$3" ]; then
        read -ra command <<<"dnf install -y $3"
    elif has pacman && [ -n "$4" ]; then
        read -ra command <<<"pacman -S --needed --noconfirm $4"
    elif has brew && [ -n "$5" ]; then
        read -ra command <<<"brew install $5"
    else
        give_up "$what" "Install it by hand (on Debian the packages are: $2), and run this again."
    fi
    if [ "${command[0]}" != brew ] && [ "$(id -u)" != 0 ]; then
        has sudo || give_up "$what" "As root, run: ${command[*]}"
        runner=(run sudo)
    fi
    echo "$what is missing, and will be installed now." >&2
    if [ "${command[0]}" = apt-get ]; then
        # The update fails if one package source is broken, but the other sources may be enough.
        "${runner[@]}" apt-get update -qq || true
        command=(env DEBIAN_FRONTEND=noninteractive "${command[@]}")
    fi
    "${runner[@]}" "${command[@]}" || give_up "$what" "As root, run: ${command[*]}"
}

chrome() {
    if has_chrome && has_chromedriver; then return; fi
    local apt="chromium chromium-driver chromium-sandbox"
    if is_ubuntu; then apt="chromium-browser chromium-chromedriver"; fi
    install "Chromium or its driver" "$apt fonts-dejavu-core" "chromium chromedriver" chromium ""
}

firefox() {
    local apt=firefox-esr
    if is_ubuntu; then apt=firefox; fi
    has_firefox || install Firefox "$apt fonts-dejavu-core" firefox firefox firefox
    if has_geckodriver; then return; fi
    echo "geckodriver is missing, and will be built now." >&2
    run cargo install --locked geckodriver || give_up geckodriver "Put a build of it on the PATH."
}

# Installs the ntfy server, which the tests look for on the PATH and in target/ntfy.
ntfy() {
    local folder
    folder=$(dirname "$0")/../target/ntfy
    if [ "$(uname)" != Linux ] || has ntfy || [ -x "$folder/bin/ntfy" ]; then return; fi
    if has micromamba; then
        echo "The ntfy server is missing, and will be installed in target/ntfy." >&2
        run micromamba create --yes --quiet --prefix "$(realpath -m "$folder")" --channel conda-forge ntfy
    else
        install "The ntfy server" ntfy ntfy "" ""
    fi
}

for thing in "$@"; do
    case $thing in
    browser) has_chrome || has_firefox || if has brew; then install Chrome "" "" "" google-chrome; else chrome; fi ;;
    chrome) chrome ;;
    firefox) firefox ;;
    ntfy) ntfy ;;
    prometheus) [ "$(uname)" != Linux ] || has promtool || install Prometheus prometheus golang-github-prometheus prometheus "" ;;
    nginx)
        [ "$(uname)" != Linux ] || has nginx /usr/sbin/nginx || install nginx nginx nginx nginx ""
        [ "$(uname)" != Linux ] || has htpasswd || install htpasswd apache2-utils httpd-tools apache ""
        ;;
    caddy) [ "$(uname)" != Linux ] || has caddy || install Caddy caddy caddy caddy "" ;;
    latex)
        [ "$(uname)" != Linux ] || { has pdflatex && kpsewhich booktabs.sty >/dev/null; } ||
            install LaTeX texlive-latex-recommended "texlive-latex texlive-booktabs" texlive-latexrecommended ""
        ;;
    python)
        python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
            install "Python 3.11 or later" "python3 python3-venv" python3 python python
        ;;
    cc) has cc || install "A C compiler" "gcc libc6-dev" gcc gcc "" ;;
    xvfb) [ "$(uname)" != Linux ] || has Xvfb || install Xvfb xvfb xorg-x11-server-Xvfb xorg-server-xvfb "" ;;
    pulseaudio) [ "$(uname)" != Linux ] || has pulseaudio || install PulseAudio pulseaudio "pulseaudio pulseaudio-utils" pulseaudio "" ;;
    shellcheck) has shellcheck || install ShellCheck shellcheck ShellCheck shellcheck shellcheck ;;
    debootstrap) has debootstrap /usr/sbin/debootstrap || install debootstrap debootstrap debootstrap debootstrap "" ;;
    wine)
        has wine || install Wine "wine wine64" wine wine ""
        has x86_64-w64-mingw32-gcc || install MinGW gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc ""
        ;;
    *) echo "setup.sh does not know $thing" >&2 && exit 2 ;;
    esac
done
