#!/usr/bin/env bash
# Where the virtual environments are.
. "${BASH_SOURCE[0]%macro.sh}../../../_lib.sh" || exit

existing {,[!-]*/}.venv venv | listed "**Virtual environments in this project**"
exit 0
