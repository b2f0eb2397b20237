"""A pack that offers Beisen's feed again, for tenants on loopback addresses."""

from dataclasses import replace

from tools.jobs.feeds.systems import BEISEN
from tools.pack import Pack

_CALL = replace(BEISEN.call, url="{origin}/{tenant}/jobs")
_FEED = replace(BEISEN, name="bench", link=r"127[\d.:]+/(?P<tenant>t\d+)", vendor="", call=_CALL)

pack = Pack("bench", offers=[_FEED])
