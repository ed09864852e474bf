"""The commands of the Azure CLI, from its own command table."""

from azure.cli.core import get_default_cli
from azure.cli.core.file_util import create_invoker_and_load_cmds_and_args

cli = get_default_cli()
create_invoker_and_load_cmds_and_args(cli)
for name, command in cli.invocation.commands_loader.command_table.items():
    spellings = (one for argument in command.arguments.values() for one in argument.options_list or ())
    print(name, *(f"{one}=" for one in spellings if isinstance(one, str)))
