"""What is written into a job's fields."""

INFERRED = "{cities}（据{evidence}推断）"
BY_TITLE, BY_EMPLOYER, BY_EXAM = "岗位名称", "单位名称", "考区"
CLASS = "{}届"
