from tools.jobs.resume.store import KEPT_OF_A_KIND, Version, keep_version, resumes, versions_in
from tools.undo_log import change_rows


async def test_an_accepted_rewrite_outlasts_being_offered_again_and_many_others(context):
    rewrite = Version("项目", "新的说法", "原来的说法")

    def work(rows):
        kept = keep_version(rows, "rewrite", rewrite)
        rows.update(resumes, accepted_at=1.0)
        assert keep_version(rows, "rewrite", rewrite) == kept
        for number in range(KEPT_OF_A_KIND + 1):
            keep_version(rows, "rewrite", Version("项目", f"第 {number} 种", "原来的说法"))
        return versions_in(rows, "rewrite")

    versions = await change_rows(context(), work)

    assert [each.text for each in versions if each.accepted_at] == ["新的说法"]
    assert len(versions) == KEPT_OF_A_KIND + 1
