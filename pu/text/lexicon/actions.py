"""Synonyms for what people do and how things are, a meaning to a row. Words after `|` are too broad to be looked up."""

_VERBS = """
buy purchase 买 购买 下单 购入 入手 添置 | get order pick_up
sell 卖 出售 卖掉 转让
shopping 购物 逛街 网购
pay payment 付款 支付 付钱 缴费 付费
spend 花了 花钱 | cost pay
earn 赚 赚钱 挣钱 | make
borrow lend 借 借钱 借给 | loan
repay pay_back pay_off 还钱 还款 还清
donate donation 捐 捐款 捐赠 | give
receive 收到 得到 获得 拿到 | get
give 送给 赠送 | gift 送
send 发送 寄 寄送 发给 | mail
own possess 拥有 | got
start begin commence kick_off take_up 开始 着手 启动 | launch
finish complete wrap_up 完成 结束 做完 搞定 | end
stop quit give_up cease 停止 放弃 戒掉
continue keep_up carry_on persist 继续 坚持 | keep
postpone delay put_off reschedule 推迟 延期 改期 延后
cancel call_off 取消 退订
change switch alter modify 改变 更换 修改 调整 变化 改成 | replace 换
replace swap 替换 换成 | switch
improve enhance get_better 改善 提高 提升 改进 进步 | better
increase rise go_up 增加 上涨 增长 上升 | grow
reduce decrease cut_down cut_back 减少 降低 下降 | lower drop
upgrade update 升级 更新
plan intend 计划 打算 准备 安排 规划 | going_to want
decide choose opt 决定 选择 选定 | pick
consider think_about contemplate 考虑 琢磨
want wish hope desire 想要 希望 渴望 愿望 | would_like
need require 需要 必须
try attempt 尝试 试试 试着
prepare get_ready 准备 筹备 备战
organize arrange host 组织 举办 筹办 | hold
reserve reservation 预订 预约 预定 | appointment
appointment 预约 挂号
apply application 申请 | 报名
register enroll enrol sign_up 报名 注册 登记 | join
join 加入 | member sign_up
attend participate take_part 参加 参与 出席 | go join
visit 参观 拜访 探望 看望 游览 | went trip
meet meet_up 见面 碰面 认识 遇到 遇见 | see
hang_out catch_up 小聚 叙旧 | meet
invite invitation 邀请 约了
accompany 陪 陪伴 陪同
celebrate celebration 庆祝 庆贺 庆生 | party
live reside dwell 住 居住 住在 定居 | move based home
move relocate move_house 搬家 搬到 搬去 迁居 搬迁 | live
stay 入住 留宿 暂住 | 住
grow_up 长大 成长 | raised childhood
born birth 出生 诞生
die pass_away death 去世 过世 离世 死 逝世 | lost passed
marry get_married 结婚 成婚 领证 婚姻 | wedding husband wife
engaged 订婚 求婚 | proposed
divorce 离婚 | separated
break_up breakup split_up 分手 失恋
约会 交往 谈恋爱 相亲 | dating
adopt 领养 收养 | rescue
raise bring_up 抚养 养育
look_after take_care care_for 照顾 照料 照看
graduate 毕业
retire 退休
resign 辞职 离职 跳槽 | quit left
laid_off layoff fired unemployed 裁员 失业 解雇 被裁 | lost_job
hire recruit employ 招聘 录用 雇用 入职 | offer
volunteer 志愿者 义工 志愿
learn study 学习 学 自学 进修
teach 教 教学 辅导 授课 | mentor
practice practise rehearse 练习 排练 训练 练 | train
revise 复习 备考 | study
research investigate look_into 研究 调研 调查
read 读 阅读 看书 读书
write 写 写作 撰写 | draft
publish release launch 发布 发表 出版 上线
create make build 制作 创作 创建 搭建 | design
design 设计
develop implement 开发 实现 | build
install set_up setup configure 安装 配置 设置
use utilize 使用 采用
fix repair mend 修 修理 维修 修复 修好
solve resolve figure_out sort_out 解决 | fix
cope deal_with handle manage 应对 处理 应付
overcome get_through get_over 克服 战胜
broken break_down damage 坏了 损坏 故障 弄坏
renovate remodel refurbish decorate 装修 翻新 装饰 布置
clean tidy declutter 打扫 清洁 整理 收拾 清理
wash 洗 清洗
delete remove get_rid throw_away 删除 扔掉 去掉 移除
lose misplace 丢 丢失 弄丢 遗失 | missing
find discover come_across 找到 发现
search look_for seek 找 寻找 搜索 查找
check verify confirm 检查 确认 核对 核实
collect collection 收集 收藏
keep preserve 保存 保留 存放 | save store
remember recall memory 记得 回忆 想起 记忆
forget 忘 忘记 忘了 遗忘
remind reminder 提醒
understand realize 明白 理解 意识到 领悟
think believe reckon 认为 觉得 相信 | feel
say mention tell 说 提到 告诉 提起 说起
talk chat discuss conversation speak 聊 聊天 讨论 交流 沟通 商量 谈话
ask inquire 询问 咨询 请教 打听
answer reply respond 回答 回复 答复 回应
explain describe 解释 描述 说明
recommend suggest advise 推荐 建议 | try
share 分享 | post
contact reach_out get_in_touch 联系 联络 | call
call 打电话 通话 来电 | phone
promise commit 答应 承诺 保证
agree approve accept 同意 赞成 批准 接受
refuse reject decline turn_down 拒绝 驳回 回绝
argue argument quarrel fight conflict disagree 吵架 争吵 争执 矛盾 冲突
apologize apologise apology 道歉 抱歉 对不起 | sorry
forgive reconcile 原谅 和好 和解
complain complaint 抱怨 投诉 吐槽
praise compliment 表扬 夸奖 称赞 夸
criticize criticise blame 批评 责备 指责
help assist support 帮 帮助 帮忙 支持 协助
encourage cheer_on 鼓励 打气 | support
inspire motivate 启发 激励 灵感 动力
influence affect impact 影响 | effect
collaborate cooperate team_up 合作 协作
lead 带领 负责 主导 | charge
win victory 赢 获胜 夺冠 胜利 | first_place
defeat 输了 落败 | lost beat
succeed success achieve accomplish 成功 达成 做到
fail failure 失败 挂科 搞砸
happen occur take_place 发生
arrive 到达 抵达 | reach land
leave depart set_off 离开 出发 动身
return come_back go_back get_back 回来 返回 回去
pick_up 接送 接人 | fetch
wait queue 等待 排队
drive 开车 驾驶 驾车
walk stroll 散步 走路 步行 遛弯
run jog 跑步 慢跑 晨跑 夜跑 跑
hike trek 徒步 爬山 登山 远足 | trail
climb bouldering 攀岩 攀登
camp 露营 野营 | tent
swim 游泳 | pool
ski snowboard 滑雪
fishing angling 钓鱼 垂钓
dance 跳舞 舞蹈
sing 唱歌 唱 | karaoke
paint draw sketch 画画 绘画 画 素描
knit crochet 编织 织毛衣
gardening 园艺 种花 种菜 养花
play 玩 玩耍
watch 观看 收看 | see 看
listen hear 听 收听
eat dine 吃 吃饭 用餐 就餐
drink beverage 喝 饮料 饮品
cook 做饭 做菜 烹饪 下厨 烧菜 | make recipe
bake 烘焙 烤
smoke cigarette 抽烟 吸烟 香烟
sleep nap asleep 睡 睡觉 睡眠 入睡 午睡 | bed
wake get_up 起床 醒来 醒
stay_up 熬夜 通宵 晚睡
relax unwind destress de_stress chill rest 放松 休息 解压 减压 | calm
recover heal recuperate 康复 恢复 痊愈 好转
wear put_on 穿 戴 穿着
cry weep 哭 流泪 落泪 | tears
laugh smile 笑 大笑 微笑
avoid stay_away 避免 避开 忌口
protect 保护 防护
steal theft rob 偷 被盗 失窃
compare comparison 对比 比较
symbolize symbolise represent stand_for 象征 代表 寓意 | mean symbol
advertise 宣传 推广 广告 营销 | ad campaign
"""

_FEELINGS = """
like love enjoy adore fond 喜欢 喜爱 热爱 爱 | fan favorite
favorite favourite fave prefer 最爱 最喜欢 偏爱 偏好 | love best 喜欢
dislike hate detest loathe 讨厌 不喜欢 反感 厌恶
interested keen curious 感兴趣 好奇 | fascinated
passion passionate enthusiastic 热情 热衷 痴迷 | love
admire respect look_up_to 佩服 敬佩 欣赏 崇拜
trust rely 信任 信赖 依靠
happy glad joy pleased delighted cheerful 开心 高兴 快乐 愉快 幸福
excited thrilled stoked 兴奋 激动
look_forward 期待 盼望 | excited
sad unhappy upset heartbroken 难过 伤心 悲伤 难受 低落 不开心
grief mourn 悲痛 哀悼 | loss
angry mad furious anger 生气 愤怒 发火 恼火
annoyed irritated frustrated 烦 烦躁 郁闷 心烦 沮丧
worry anxious nervous concern uneasy 担心 焦虑 紧张 担忧 不安
afraid scared fear frightened terrified 害怕 恐惧 怕
surprised shocked astonished amazed 惊讶 吃惊 震惊 惊喜
disappointed let_down bummed 失望 失落
proud pride 自豪 骄傲
grateful thankful gratitude appreciate 感激 感谢 感恩
lonely isolated alone 孤独 寂寞 孤单
miss homesick nostalgic 想念 思念 怀念 想家
regret 后悔 遗憾
guilty ashamed 内疚 愧疚 自责
embarrassed awkward 尴尬 难堪 丢脸
jealous envy 嫉妒 羡慕
confused unsure 困惑 迷茫 纠结
tired exhausted fatigue weary drained worn_out 累 疲惫 疲劳 疲倦
burnout burned_out 倦怠 | exhausted
bored dull tedious 无聊 乏味 枯燥
calm peaceful serene tranquil 平静 安宁 宁静 | peace
relieved relief 安心 放心 松了口气
satisfied fulfilling rewarding 满意 满足 充实
感动 触动 | touched moved
"""

_QUALITIES = """
great wonderful amazing awesome fantastic 很棒 出色 优秀 精彩 不错 | good
bad terrible awful horrible 糟糕 差劲
beautiful pretty gorgeous stunning 漂亮 美丽 好看
cute adorable 可爱
delicious tasty yummy 好吃 美味
spicy 辣 麻辣 | hot
fun enjoyable entertaining 有趣 好玩 有意思
funny hilarious humorous 搞笑 好笑 幽默
important significant crucial essential 重要 关键 | matter
special unique 特殊 独特 有意义
memorable unforgettable 难忘 印象深刻
difficult hard tough 难 艰难 不容易 | challenging
easy simple 容易 简单 轻松
big large huge 巨大 大型
small tiny 小型 迷你 | little
fast quick rapid 快速 迅速
slow sluggish 慢 缓慢 卡顿
expensive pricey 贵 昂贵
cheap inexpensive affordable 便宜 实惠 划算
busy hectic swamped 忙 忙碌 繁忙
quiet silent 安静
noisy loud noise 吵 吵闹 噪音
comfortable cozy cosy comfy 舒服 舒适
safe secure 安全
dangerous risky risk unsafe 危险 风险
warmhearted 友好 善良 热心 | kind friendly
smart clever intelligent 聪明
brave courage 勇敢 勇气
shy introvert 内向 害羞 社恐
outgoing extrovert sociable 外向 开朗
honest sincere 诚实 真诚
famous popular well_known 有名 著名 出名 热门
handy 有用 实用 | useful helpful
secondhand second_hand 二手 | used
recently lately 最近 近期 近来
currently nowadays 目前 现在 当前 | now
previously formerly 以前 从前 原来 | used_to
often frequently regularly usually 经常 常常 平时 通常
daily 每天 每日 天天 | every_day
每周 每星期 | every_week weekly
每月 每个月 | every_month monthly
annual 每年 年度 | every_year
first_time 第一次 首次 初次
"""

ACTS = _VERBS + _FEELINGS + _QUALITIES
