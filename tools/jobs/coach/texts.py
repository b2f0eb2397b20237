"""What the coach says."""

# Offers

TERMS = {
    "monthly": "月薪",
    "months": "薪数",
    "yearly": "年薪",
    "bonus": "奖金",
    "allowance": "月补贴",
    "signing_bonus": "签字费",
    "city": "城市",
    "hukou": "户口",
    "perks": "其他",
    "reply_by": "答复",
    "afresh": "重记",
}
YES_OR_NO = {"有": True, "解决": True, "无": False, "没有": False, "不解决": False}
OFFERS_NOTED = "已记下 offer：{}"
OFFERS_HELD = "手上的 offer（税前一年）：{}"
BY_THE_YEAR = "按一年、税前算："
A_YEAR = "每年 {}"
NO_PAY = "薪资还没记"
YEARLY = "年薪 {}"
INCLUDED = "（已含 {}）"
MONTHLY = "月薪 {} × {}"
MONTHS = "{:g} 薪"
MONTHS_UNKNOWN = "12（没说几薪，先按 12 算）"
BONUS = "奖金 {}"
ALLOWANCE = "补贴 {} × 12"
SIGNING_BONUS = "另有一次性的 {}"
FIRST_YEAR = "，第一年共 {}"
NO_CITY = "城市没说"
HUKOU = {True: "解决户口", False: "不解决户口", None: "户口没说"}
NOT_COUNTED = "没折成钱：{}"
REPLY_BY = "{}答复"
MORE_THAN = "{} 每年比 {} 多 {}。"
SAME_PAY = "{} 和 {} 每年一样多。"
LEFT_OUT = "没算个税、五险一金和各地的生活成本。奖金和 12 个月以外的薪水按足额算，实际可能浮动。"
YUAN = "{} 元"
TEN_THOUSANDS = "{} 万"
SIGNED = "签了 {}"
OFFERS_USAGE = """\
记待遇可以这样写，只写知道的：
/offers 星澜 18k×15 城市 上海 户口 无 答复 11月5号
/offers 远川 年薪 25万 签字费 2万 其他 包住
还可以写 月薪、薪数、奖金、月补贴；加上“重记”会先清掉之前记的。"""
NO_OFFERS = "还没有记过 offer。" + OFFERS_USAGE
UNREAD = "没看懂“{}”，还没有记。"
OUT_OF_RANGE = "{company} 的{name}应在 {least} 到 {most} 之间（金额的单位是元），都还没有记。"
TOO_MANY_OFFERS = "一次最多记 {limit} 个 offer。"

# The funnel. The picture's font has the glyphs of LEVELS, and no others.

LEVELS = ("投递", "笔试", "面试", "offer")
FUNNEL = "各环节走到过的（测评算作笔试）："
LEVEL = "{} {}（{:.0%}）"
BY_KIND = f"按岗位类别（{' → '.join(LEVELS)}）："
NO_KIND = "没记岗位"
OTHER_KINDS = "其他"
STANDING = "现在：{}"
REJECTED_AT = ("简历关", "笔试后", "面试后", "offer 后")
REJECTIONS = "被拒在：{}"
TOO_FEW = "投得还少，比例说明不了太多。"
PICTURE_NAME = "投递漏斗.png"

# The morning brief

DAILY = "每天"
BRIEF_SET = "已开启早报：{}"
BRIEF_HOLDS = "里面有当天的安排、快到的截止、没动静的投递，和合你资料的新岗位。没事的日子不发。"
BRIEF_STOPPED = "已停掉早报。"
NO_BRIEF = "早报本来就没有开。"
BRIEF_IS_DAILY = "早报是按天重复的，可以说“每天 7:30”或“工作日八点”。"
GOOD_MORNING = "早报｜{}"
NEW_JOBS = "适合你的新岗位："
SEE_TODAY = "看今天的"
STOP_BRIEF = "停掉早报"
STOP = "停"
STARTS = ("开", "开启", "打开", "on")
STOPS = (STOP, "停止", "停掉", "关", "关闭", "取消", "off", "stop")

# The calendar address

CALENDAR_MADE = "已生成日历地址："
CALENDAR_AGAIN = "你的日历地址："
CALENDAR_RENEWED = "已更换日历地址（旧的不能再用）："
CALENDAR_REVOKED = "已停用日历地址。\n手机不会再收到更新；已经同步过去的，请在手机上删掉这个订阅。"
NO_CALENDAR = "你现在没有日历地址。"
CALENDAR_HOW = """\
复制它，在手机日历里选“添加订阅日历”或“通过 URL 导入”。日程会跟着更新，快慢由手机决定。
拿到地址的人都能看到你的日程，请不要转发。"""
CALENDAR_IS_LOCAL = "注意：这是内网地址，手机多半连不上。请管理员设置公网地址，或先导出文件。"
RENEW, REVOKE, AS_A_FILE = "换地址", "停用", "导出文件"
CALENDAR_USAGE = f"发 /calendar 看地址，/calendar {RENEW} 换一个，/calendar {REVOKE} 让它失效。"
