"""The commands of Django and django-extensions, from their own parsers."""

import django
from django.conf import settings
from django.core import management

settings.configure(INSTALLED_APPS=["django_extensions"])
django.setup()
for name, app in management.get_commands().items():
    if app == "django.core" or name.startswith("reset_"):
        parser = management.load_command_class(app, name).create_parser("django-admin", name)
        print(name, *(f"{option}=x" for action in parser._actions for option in action.option_strings))
