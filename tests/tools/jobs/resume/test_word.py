import io

import docx
import pytest

from tools.jobs.resume.layout import plain
from tools.jobs.resume.word import as_word


@pytest.mark.parametrize(
    ("text", "laid_out"),
    [
        (
            "# 周青\n[a@example.com](mailto:a@example.com)\n【实习经历】\n2025.07-2025.09 云帆\n"
            "• 核对 **40** 个账户\x08 <b>\n专业技能：金蝶",
            [
                ("Title", "周青"),
                ("Subtitle", "a@example.com"),
                ("Heading 1", "实习经历"),
                ("Heading 2", "2025.07-2025.09 云帆"),
                ("List Bullet", "核对 40 个账户 <b>"),
                ("Heading 1", "专业技能"),
                ("Normal", "金蝶"),
            ],
        ),
        (
            "| 姓名 | 周青 | 专业 | 护理学 |\n| --- | --- |\n"
            "| 实习经历 | 输液 | 输液 |\n| 实习经历 | 随访<br>换药 | 随访<br>换药 |",
            [
                ("Title", "周青"),
                ("Subtitle", "专业：护理学"),
                ("Heading 1", "实习经历"),
                *(("Normal", each) for each in ("输液", "随访", "换药")),
            ],
        ),
    ],
)
def test_a_resume_is_laid_out_with_words_own_styles(text, laid_out):
    document = docx.Document(io.BytesIO(as_word(plain(text))))

    assert [(each.style.name, each.text) for each in document.paragraphs] == laid_out
