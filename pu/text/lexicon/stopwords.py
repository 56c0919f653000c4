"""Words that carry grammar rather than subject. They are indexed like any other, and left out of queries."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The stemmer leaves these as they are, so a change here needs a new tokenizer.VERSION.
# "may", "own" and "like" are absent on purpose: people ask about the month, what they own and what they like.
ENGLISH = _words("""
    a an the this that these those some any each every either neither both all such other others another
    i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    something anything someone anyone somebody anybody
    what which who whom whose when where why how whatever whether
    am is are was were be been being do does did doing done have has had having
    can could will would shall should might must ought
    about above across after against along among around as at before below between by during for from in into
    of off on onto out over per since through to toward towards under until up upon via with within without
    and but or nor so if then than because while although though unless
    no not also too very just ever yet quite rather really here there much many more most please
""")

# Never searched alone. Their pairs still are, because each is also part of real words: 只狼, 的士, 会议, 成都, 过敏.
_CHARACTERS = _words("""
    的 地 得 了 着 过 是 在 有 和 与 及 或 而 但 且 就 都 也 还 又 才 很 太 更 最 只 不 没 会 能 要 可 该
    把 被 给 让 对 从 向 往 到 于 以 为 跟 之 其 所 这 那 此 个 些 一 上 下 里 中 来 去 们 么 什 怎 啥 几 何
    吧 啊 呀 嘛 哦 啦 请 這 個 們 麼 沒 還 過 會 對 從 為 與 給 讓 裡 來 著
    の は が を に で と も へ か
""")

# Never searched, but their characters may belong to a neighbour: 可是 is also the middle of 许可是.
_PAIRS = _words("""
    这个 那个 这些 那些 这样 那样 这里 那里 这是 那是 一个 一些 一下 是否 是不 不是 没有 有没 可以 能否 应该
    但是 可是 不过 而且 或者 还是 就是 都是 也是 因为 所以 如果 虽然 然后 以及 关于 对于 已经 曾经 自己
    如何 为何 多少 多久 何时 时候 请问 其他 的是 是在
    です ます した まし でし すか ませ せん して てい いる 니다 습니 니까 어요 세요
""")

# Function words so seldom part of anything else that no pair reaching into them is searched.
DIVIDERS = _words("""
    我 你 您 他 她 它 咱 谁 誰 哪 吗 嗎 呢 を
    我们 你们 他们 她们 它们 咱们 我們 你們 他們 她們
    什么 怎么 怎样 这么 那么 哪个 哪些 哪里 哪儿 什麼 怎麼 怎樣 哪裡
    为什么 怎么样 是不是 有没有 能不能 為什麼 什么时候
""")

# The real words that do hold a divider.
UNDIVIDED = _words("吉他 他人 他乡 他汀 利他 排他 维他 耳他 犹他 自我 忘我 迷你 吗啡 嗎啡 哪吒 呢子 毛呢 呢绒 呢喃")

STOP: frozenset[str] = ENGLISH | _CHARACTERS | _PAIRS | {word for word in DIVIDERS if len(word) <= 2}
