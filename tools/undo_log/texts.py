"""What undoing says."""

UNDO = "撤销"
UNDO_THAT = "撤销那一项"
DONE_MARK = "已"  # dropped from the start of a receipt to give the name of its change
QUOTED = "“{}”"
UNDONE = "已撤销{what}。"
LAPSED = "其中 {count} 条提醒的时间已经过了，没有恢复。"
NOTHING = "最近 7 天没有可以撤销的改动。"
GONE = "这项改动已经撤销过，或已超过 7 天。这次什么也没有改。"
BUILT_ON = "没有撤销{what}：之后的{later}与它有关，要先撤销那一项。"
FINAL = "最近的改动是{what}，它不能撤销。这次什么也没有改。"
ELSEWHERE = "最近的改动是{what}，还没有撤销。要撤销它，请选“{label}”。"
EARLIER = "再往前的一项是{what}。"
