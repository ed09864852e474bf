#!/usr/bin/env bash
# The Available Ways table. Only ways itself knows which layer wins and what is turned off.
exec ways show table
