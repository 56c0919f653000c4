"""Words that are searched, but say little about a subject. They are tokenizer terms, so English words are stems."""

# A question uses these to speak of the telling itself: "what did I say about Kyoto".
_ASKING = """
    say tell talk mention discuss know rememb recal remind
    说 讲 聊 说过 提到 提过 告诉 记得 知道 了解 介绍
"""

# These fit any subject, so two texts that share one have nothing in common.
_GENERAL = """
    go get make take give put come see look find keep let try use need want wish hope think feel mean seem like love
    ask help show send bring start stop begin finish end turn leav stay wait call meet hear happen chang add set
    check work live move again always never often sometim usual now current still alread final soon later onc twice
    mayb probabl actual almost even only instead togeth back away down els anywa enough definit total especi pretty
    well good great nice bad best better new old big small littl long first second few lot bit same differ whole
    sure right real favorit favourit amaz awesom cool glad hard easy important abl thing stuff way time kind sort
    type part person everyth noth everyon one two three yes yeah ok okay oh hey hi hello wow thank sorry may own
    day today nowada recent name exact
    choos provid pass share includ follow continu consid decid expect allow becom remain bye goodby wonder incredibl
    super huge special interest tru possibl ready simpl clear far close full past guess suppos believ sound bet
    gonna wanna kinda haha lol
    喜欢 觉得 感觉 认为 希望 需要 想要 开始 结束 继续 发现 看到 进行 完成 使用 准备 现在 目前 平时 一般 经常 总是
    一直 终于 还有 真的 非常 特别 比较 有点 一点 一起 一样 不错 很好 好的 真好 太棒 事情 东西 问题 时间 地方 情况
    大家 可能 不要 不会 不能 出来 起来 今天 谢谢 了一 我的 住
"""

ASKING = frozenset(_ASKING.split())
LIGHT = ASKING.union(_GENERAL.split())
