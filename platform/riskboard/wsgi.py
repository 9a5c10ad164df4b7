import numpy as np
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from riskboard.startup import configure
from scoring.reports.simultaneous import MaxT, all_pairs

configure()
application = get_wsgi_application()
get_resolver().check()  # loads every view now, and not in the first request
MaxT(np.eye(2), all_pairs(2), two_sided=False, cases=2)  # likewise the compiled loop that leaderboards need
