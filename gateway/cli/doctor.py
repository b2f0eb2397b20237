"""`jobgate doctor`"""

import asyncio
import logging
from pathlib import Path

import click

from gateway.cli._options import config_option, echo_json, json_option

_COLOURS = {"ok": "green", "failed": "red", "off": "yellow", "warning": "yellow"}


@click.command("doctor")
@config_option
@json_option
def command(config_path: Path | None, as_json: bool) -> None:
    """Check the set-up by trying each part, and name the fix for each failure.

    It makes two small calls to each model. The exit status is 1 if anything failed.
    """
    from gateway.doctor.examination import Finding, examine

    async def gather() -> list[Finding]:
        findings = []
        async for finding in examine(config_path):
            findings.append(finding)
            if not as_json:
                status = click.style(f"{finding.status:6} ", fg=_COLOURS[finding.status])
                click.echo(f"{status}{finding.check}: {finding.detail}")
        return findings

    logging.disable(logging.CRITICAL)  # each failure is reported once, below
    findings = asyncio.run(gather())
    if as_json:
        echo_json([vars(finding) for finding in findings])
    if any(finding.status == "failed" for finding in findings):
        raise SystemExit(1)
