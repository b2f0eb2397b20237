"""A test, an interview or a deadline."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from tools.jobs.tracker import texts
from tools.jobs.tracker.application import Application
from tools.when.moment import MORNING, When

DEFAULT_LEADS = (24 * 60, 60)
USUAL_LENGTH = timedelta(hours=1)
_LONGEST_APPOINTMENT = timedelta(hours=12)  # anything longer is a window to do something within


@dataclass(frozen=True)
class Event:
    name: str
    when: When
    link: str = ""
    place: str = ""
    leads: tuple[int, ...] = DEFAULT_LEADS  # minutes
    application_id: int | None = None
    company: str = ""  # of the application
    role: str = ""  # its title
    id: int = 0

    @property
    def title(self) -> str:
        if self.is_closing:
            return " ".join(filter(None, [self.company, self.role, self.name]))
        return self.name if self.company in self.name else f"{self.company} {self.name}"

    @property
    def handle(self) -> str:
        return f"#e{self.id}"

    @property
    def is_closing(self) -> bool:
        """Whether it is the last day to apply for a saved job."""
        return bool(self.application_id) and self.name == texts.CLOSING_DUE

    @property
    def is_appointment(self) -> bool:
        """Whether the user must attend at that hour, and not just finish something by then."""
        when = self.when
        long = when.end is not None and when.end - when.start > _LONGEST_APPOINTMENT
        return not (when.all_day or when.deadline or long)

    @property
    def end(self) -> datetime:
        return self.when.end or self.when.start + USUAL_LENGTH * self.is_appointment

    def tied_to(self, application: Application) -> "Event":
        post = application.post
        return replace(self, application_id=application.id, company=post.company, role=post.title)

    def reminder_times(self) -> list[datetime]:
        due = self.when.start if self.is_appointment else self.end
        if self.when.all_day:  # so that "an hour before" is that morning
            due = due.replace(hour=MORNING + 1, minute=0)
        return sorted(due - timedelta(minutes=lead) for lead in set(self.leads))

    def __str__(self) -> str:
        return " ".join(filter(None, [str(self.when), self.title, self.place, self.link]))
