#!/usr/bin/env bash
# The Available Ways table. Only ways itself knows which layer wins and what is turned off.
# While the next line is all that this file does, the hook makes the table without running it,
# and leaves out the bundled ways that cannot apply in the project.
exec ways show table
