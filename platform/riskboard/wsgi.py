from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from riskboard.startup import configure

configure()
application = get_wsgi_application()
get_resolver().check()  # loads every view now, and not in the first request
