"""The real words of the generated messages. Each list runs roughly from common to rare."""


def _words(text):
    return text.split()


FUNCTION = _words("""
    the I to and a it you that of is in for my we was on so but have with this be just not at do are what if about
    can me they he she had all out up as will there when from an or no your her his our did would been how then
    some them too very more were has because than after could who before into over again should which any where
    these why him their those while until each both through
""")

EVERYDAY = _words("""
    like time good think know get go day work really going want need new see make today back home got people week
    love well feel thanks great thing said night way went last year still look try friend help little morning right
    long take things better family house made talk first call start find tell next started thought told nice kids
    working school dinner mom happy job car book sure days game life weekend play money plan meeting old trip food
    read idea bought hard big dog coffee buy lunch project friends sleep team dad place took tired walk watch late
    early finished looking asked music movie run left city water sister class found room doctor phone party birthday
    office fun eat train brother moved keep month playing reading met hours store park busy trying remember weather
    called cat learn pay kitchen gym running rain books drive email cooking manager visit beach garden flight rent
    bed baby song hotel tea breakfast wife husband daughter son apartment restaurant boss holiday forgot cold hot
    bike worried excited felt wrote writing shopping news photo ticket bus street door window table lesson teacher
    exam pizza bread chicken rice soup cake wine beer cheese fish eggs salad noodles recipe wedding gift concert
    guitar piano painting museum library hiking camping mountain river lake swimming yoga football tennis chess
    laptop password deadline interview salary budget bank tax insurance contract client report meetings hospital
    dentist headache medicine knee allergy appointment fever neighbour landlord grandma cousin uncle aunt airport
    passport luggage station traffic parking repair broken fixed sold cheap expensive quiet noisy funny strange
    beautiful difficult proud nervous angry lonely grateful decided promised cancelled booked ordered visited
    borrowed studied travelled shoes jacket umbrella keys wallet camera sofa lamp fridge oven shelf flowers tomatoes
    snow summer winter spring autumn podcast novel poem pottery marathon volunteer mortgage promotion visa
""")

NAMES = _words("""
    Anna Ben Mei Omar Priya Tom Sofia Jonas Aiko Carlos Nadia Liam Chloe Ivan Fatima Noah Elena Kofi Hannah Diego
    Yuki Marta Ravi Lucy Wei Oscar Ingrid Sam Leila Pavel Grace Mateo Zoe Tariq Freya Hugo Amara Felix Nina Jorge
""")

PLACES = _words("Berlin London Paris Shanghai Lisbon Tokyo Boston Chengdu Oslo Toronto Nairobi Kyoto Porto Seoul Lima")

MONTHS = _words("January February March April May June July August September October November December")
WEEKDAYS = _words("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
DATES = [
    *("yesterday", "tomorrow", "last week", "next month", "last year", "{small} days ago", "{small} weeks ago"),
    *("on {weekday}", "last {weekday}", "in {month}", "on {month} {day}", "in {month} {year}", "in {year}"),
]
QUESTIONS = ["what did I say about {}", "when did we talk about {}", "who was it with the {}", "{}"]

CHINESE_FUNCTION = _words("的 我 了 是 你 在 不 也 很 都 就 和 有 他 她 这个 我们 还 要 吧 没有 但是 因为 所以 已经")
CHINESE_EVERYDAY = _words("""
    今天 觉得 喜欢 时间 工作 朋友 吃饭 知道 妈妈 公司 晚上 回家 周末 孩子 学校 问题 事情 开心 爸爸 手机 电影 游戏
    项目 开会 睡觉 天气 老师 同事 早上 咖啡 旅行 医院 房子 音乐 跑步 看书 做饭 地铁 加班 生日 礼物 考试 医生 感冒
    搬家 房租 火锅 饺子 面条 公园 超市 机票 酒店 北京 上海 成都 杭州 姐姐 哥哥 奶奶 邻居 老板 面试 工资 计划 担心
    决定 忘记 下雨 爬山 游泳 钢琴 照片 婚礼 春节 银行 保险 护照 牙医 小说 厨房 阳台 自行车 图书馆 博物馆 演唱会
""")
CHINESE_NAMES = _words("小王 李明 张伟 阿芳 老陈 刘洋 赵敏 小林")
CHINESE_DATES = ["昨天", "明天", "上周", "下个月", "去年", "{small}天前", "{small}月{day}日", "{year}年"]
CHINESE_QUESTIONS = ["关于{}我说过什么", "什么时候聊过{}", "{}"]
# Rare Chinese words are coined from these.
CHARACTERS = (
    "安白百包宝北本笔边冰波布才彩菜草茶长常车城池出川船窗春词村达大代丹单岛道灯地点电店东冬动豆度端对多儿发法"
    "番方飞分风峰服福府富干钢高歌格根工宫古谷瓜关观光广桂国果海寒汉好禾合河黑红湖虎花华画环黄会火机吉记季加家"
    "江角节金锦京晶景静九酒居菊军卡开康科客空口快兰蓝乐雷梨力立丽连莲良亮林灵流柳龙楼路绿罗马麦满毛梅美门梦米"
    "面民名明木南能泥年鸟宁牛农暖排盘皮片品平坡浦奇旗气千前桥亲青清秋曲泉群热人日荣如三色森沙山商上社深生声胜"
    "诗石食世市手书树双水顺丝思松苏岁台太汤堂桃特天田铁亭通同头图土团湾万王网望微文屋五物西溪喜夏仙线香象小心"
    "新星行秀学雪雅烟岩阳洋药叶业衣艺音银英影永油友鱼雨玉元园远月云运早泽展章珍真正知纸志中钟州珠竹庄子紫"
)
