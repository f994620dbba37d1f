#!/bin/sh
# Stands in for a C compiler or an archiver: it leaves an empty library where one is asked for.
for word in "$@"; do
    case $word in *.a) : >"${word#-out:}" ;; esac
done
