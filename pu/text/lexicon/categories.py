"""One-way word lists: from the words before a `|` to those after it. An indented line continues its row."""

KINDS = """
pet 宠物 | dog puppy cat kitten rabbit hamster parrot fish turtle snake lizard guinea_pig vet 狗 猫 兔子 仓鼠 鹦鹉 乌龟
animal wildlife 动物 | dog cat horse bird fish cow sheep deer bear lion elephant monkey fox zoo 狗 猫 鸟 熊猫 老虎 大象
breed 品种 | labrador retriever poodle bulldog beagle husky shepherd terrier collie corgi siamese 金毛 柯基 泰迪 英短
    布偶
bird 鸟类 | parrot eagle owl hawk sparrow robin duck swan pigeon heron 鹦鹉 麻雀 鸽子 天鹅 燕子
family relative 家人 家庭 亲戚 亲人 家里人 | mom mother dad father parents sister brother son daughter kids wife husband
    grandma grandpa aunt uncle cousin 妈 爸 姐姐 哥哥 弟弟 妹妹 儿子 女儿 老婆 老公 奶奶 爷爷
长辈 | 妈 爸 爷爷 奶奶 外公 外婆 叔叔 阿姨 舅舅 姑姑
relationship_status marital_status 感情状况 婚姻状况 | single married divorced engaged dating boyfriend girlfriend
    husband wife breakup 单身 结婚 离婚 恋爱 分手
instrument 乐器 | guitar piano violin drums flute cello saxophone trumpet clarinet ukulele bass keyboard harp 吉他 钢琴
    小提琴 古筝 二胡 笛子 琵琶 架子鼓
music 音乐 | song band album concert singer playlist rock pop jazz classical hip_hop rap folk blues guitar piano 歌 乐队
    专辑 演唱会 摇滚 民谣 爵士 古典
genre 题材 流派 | fantasy sci_fi science_fiction romance mystery thriller horror comedy drama action documentary rock
    jazz 科幻 悬疑 喜剧 爱情 奇幻 武侠
sport 体育 运动 | football soccer basketball baseball tennis golf volleyball hockey swimming running cycling skiing
    surfing boxing badminton 跑步 游泳 篮球 足球 羽毛球 乒乓球 网球 骑行 瑜伽 健身 爬山 滑雪
exercise workout fitness 锻炼 健身 | run jog walk swim yoga pilates gym weights lifting cycling hike cardio stretch
    squat 跑步 散步 游泳 瑜伽 力量 深蹲 拉伸 跳绳 骑行 有氧
martial_art 武术 | karate judo taekwondo kung_fu kickboxing boxing jiu_jitsu tai_chi 太极 跆拳道 空手道 柔道 拳击 散打
water_sport 水上运动 | swimming surfing kayaking sailing diving snorkeling rowing canoe 游泳 冲浪 潜水 皮划艇 帆船
outdoor 户外 | hiking camping fishing climbing biking kayaking picnic trail park beach mountain 徒步 露营 爬山 钓鱼 骑行
    野餐
hobby pastime free_time spare_time leisure 爱好 兴趣 业余 休闲 | reading painting drawing writing cooking baking
    gardening hiking photography gaming knitting dancing fishing camping running yoga guitar 看书 画画 摄影 烘焙 钓鱼
    跑步 游戏 书法 旅行 手工 唱歌
activity 活动 | hiking camping swimming running painting cooking dancing reading game picnic concert museum class party
    volunteering 聚会 爬山 露营 比赛 展览 讲座 聚餐 团建
event | party wedding concert festival conference parade competition fundraiser workshop ceremony fair show meetup
art artwork 艺术 美术 | painting drawing sketch sculpture pottery photography watercolor portrait canvas gallery mural
    绘画 素描 油画 水彩 国画 雕塑 书法 陶艺
craft 手工 | knitting crochet sewing pottery woodworking embroidery origami quilting 编织 刺绣 陶艺 木工 折纸 剪纸
dance 舞蹈 | ballet salsa tango hip_hop contemporary waltz ballroom tap swing 芭蕾 街舞 拉丁 广场舞 民族舞
book literature 书 书籍 | novel read author chapter series memoir biography fiction poetry 小说 读 作者 传记 散文 诗集
movie film 电影 影片 | watch cinema director actor trilogy sequel documentary comedy thriller 影院 导演 上映 纪录片 喜剧
tv_show 电视剧 节目 | series episode season watch netflix sitcom drama binge 追剧 综艺 剧情 纪录片
game 游戏 | play console xbox playstation nintendo steam rpg chess cards puzzle multiplayer 手游 通关 桌游 麻将 象棋
    扑克
board_game 桌游 棋类 | chess checkers monopoly scrabble catan cards dice 象棋 围棋 五子棋 麻将 狼人杀 剧本杀
console 游戏机 | xbox playstation nintendo switch ps5 ps4 wii steam_deck
toy 玩具 | doll lego blocks puzzle ball teddy stuffed_animal 积木 乐高 娃娃 拼图 玩偶
food dish meal 食物 美食 菜 饭菜 | pizza pasta salad soup chicken beef fish rice noodles sandwich burger sushi curry
    steak taco recipe 火锅 面条 米饭 饺子 烧烤 鱼 汤 牛肉 排骨 炒
cuisine 菜系 | italian chinese japanese mexican indian thai french korean greek 川菜 粤菜 湘菜 日料 西餐 韩餐
dessert sweets 甜点 甜品 甜食 | cake pie cookie ice_cream brownie pudding chocolate tart cheesecake cupcake mousse 蛋糕
    冰淇淋 布丁 巧克力 蛋挞 饼干
pastry baked_goods 糕点 | bread croissant muffin scone cake cookie pie tart 面包 蛋糕 月饼 蛋挞
snack 零食 小吃 | chips popcorn nuts crackers cookie candy chocolate granola 薯片 坚果 饼干 瓜子 辣条 糖果
breakfast 早餐 早饭 | eggs toast cereal oatmeal pancake bacon yogurt bagel 豆浆 油条 包子 粥 鸡蛋 面包 牛奶
fruit 水果 | apple banana orange grape strawberry blueberry mango peach pear watermelon pineapple cherry lemon 苹果 香蕉
    橙子 葡萄 草莓 芒果 桃 梨 西瓜 橘子 荔枝 樱桃
vegetable veggie 蔬菜 | tomato potato carrot broccoli spinach lettuce cucumber onion pepper cabbage kale beans 番茄 土豆
    胡萝卜 西兰花 菠菜 黄瓜 白菜 茄子
meat 肉类 | chicken beef pork lamb turkey steak bacon sausage ham duck 鸡肉 牛肉 猪肉 羊肉 排骨 鸭
seafood 海鲜 | fish salmon tuna shrimp crab lobster oyster clam squid 鱼 虾 螃蟹 生蚝 扇贝 鱿鱼
spice herb 调料 香料 | salt pepper garlic ginger basil cumin cinnamon chili mint 盐 酱油 醋 花椒 辣椒 姜 蒜
drink beverage 饮料 饮品 | coffee tea juice water soda beer wine milk smoothie latte cocktail 咖啡 茶 奶茶 果汁 可乐
    啤酒
alcohol liquor 酒 | beer wine whiskey vodka gin rum cocktail champagne sake 啤酒 红酒 白酒 黄酒 威士忌 鸡尾酒
tea 茶 茶叶 | green_tea black_tea oolong matcha chamomile chai 绿茶 红茶 乌龙 普洱 龙井 铁观音
coffee 咖啡 | latte espresso cappuccino americano mocha cold_brew 拿铁 美式 手冲 摩卡
diet dietary 饮食 忌口 | vegan vegetarian keto gluten dairy sugar carbs protein calories fasting 素食 低糖 低盐 清淡
    热量
allergy allergen 过敏 过敏原 | peanut nuts pollen dust dairy lactose gluten shellfish fur penicillin 花粉 花生 海鲜 尘螨
    青霉素
illness disease sickness health_problem health_issue medical_condition 疾病 病 生病 | flu cold fever cancer diabetes
    asthma infection arthritis covid migraine diagnosed doctor hospital 感冒 发烧 高血压 糖尿病 胃炎 肺炎 哮喘 癌 确诊
health 健康 身体 | doctor hospital sick pain sleep weight diet exercise checkup medication injury blood_pressure 医生
    医院 体检 血压 睡眠 体重 药 疼
symptom 症状 不适 不舒服 | pain fever cough headache nausea dizzy fatigue rash swelling sore itch insomnia 疼 痛 发烧
    咳嗽 头晕 恶心 乏力 失眠 腹泻 胸闷 鼻塞 肿
injury 受伤 伤病 | sprain fracture broke twisted bruise torn burn concussion ankle knee wrist hurt 扭伤 骨折 拉伤 擦伤
    摔 崴
medicine medication drug 药 药物 药品 | pill tablet dose antibiotic ibuprofen aspirin insulin painkiller inhaler
    prescribed 布洛芬 抗生素 阿司匹林 降压药 止痛药 感冒药 中药 胶囊
supplement 保健品 补剂 | vitamin protein calcium iron magnesium omega fish_oil probiotic 维生素 钙片 鱼油 蛋白粉 益生菌
treatment therapy 治疗 | surgery medication physio counseling rehab injection acupuncture 手术 吃药 理疗 针灸 输液 康复
body_part 部位 | head neck shoulder back arm wrist hand hip leg knee ankle foot 头 颈 肩 腰 背 手腕 腿 膝盖 脚踝
mental_health 心理 | anxiety depression stress therapy counseling burnout panic 焦虑 抑郁 压力 咨询 失眠
emotion feeling mood 情绪 心情 感受 | happy sad angry anxious excited proud scared lonely grateful stressed frustrated
    开心 难过 生气 焦虑 激动 害怕 委屈 失落 感动 烦
personality trait 性格 | kind patient shy outgoing funny honest brave creative stubborn caring 内向 外向 开朗 温柔 细心
    固执
self_care relaxation 放松 解压 减压 | meditation yoga walk bath massage music reading nap journaling 冥想 散步 泡澡 按摩
    音乐
country nation abroad 国家 国外 出国 | usa canada mexico brazil uk england ireland france germany italy spain sweden
    greece china japan korea india thailand australia 美国 英国 法国 德国 意大利 日本 韩国 泰国 新加坡 澳大利亚 加拿大
city 城市 | new_york los_angeles chicago san_francisco boston seattle toronto london paris rome berlin barcelona tokyo
    sydney 北京 上海 广州 深圳 杭州 成都 重庆 南京 武汉 西安 苏州 天津 长沙 厦门 青岛 香港
europe european 欧洲 | france germany italy spain portugal greece england ireland sweden norway switzerland paris london
    rome 法国 德国 意大利 西班牙 英国 瑞士
asia asian 亚洲 | china japan korea india thailand vietnam singapore indonesia tokyo bali 中国 日本 韩国 泰国 越南
    新加坡
american_state | california texas florida new_york washington oregon colorado hawaii alaska arizona michigan
    ohio
province 省份 | 广东 浙江 江苏 四川 云南 山东 福建 湖南 湖北 河南 陕西 海南 贵州 广西 新疆 西藏
attraction landmark sightseeing 景点 景区 | museum park temple castle tower palace cathedral bridge 博物馆 公园 古镇 寺
    故宫 长城
nature scenery 大自然 风景 | mountain lake river forest beach ocean waterfall sunset canyon trail 山 湖 森林 海边 瀑布
    日落
travel trip vacation 旅行 旅游 度假 | flight hotel visit beach tour abroad passport sightseeing 机票 酒店 景点 高铁 民宿
    攻略
accommodation lodging 住宿 | hotel hostel airbnb cabin resort tent motel 酒店 民宿 宾馆 青旅 客栈
vehicle 车辆 | car truck van suv motorcycle bike scooter bus sedan 汽车 电动车 摩托车 自行车 货车
transport transportation 交通 交通工具 出行 | car bus train subway taxi bike plane ferry walk drive 地铁 公交 高铁 打车
    飞机 开车
car 汽车 车型 | toyota honda ford tesla bmw audi mercedes volkswagen subaru suv sedan 丰田 本田 特斯拉 比亚迪 宝马 奔驰
    奥迪
job career occupation profession 职业 | teacher engineer doctor nurse lawyer designer manager developer writer
    accountant chef artist analyst counselor 老师 工程师 医生 护士 律师 设计师 经理 程序员 会计 销售 公务员
subject major 专业 学科 科目 | math physics chemistry biology history literature economics psychology law engineering
    computer_science 数学 语文 英语 物理 化学 生物 历史 经济 法律 计算机
degree education 学历 学位 | bachelor master phd mba diploma college university graduate 本科 硕士 博士 大专 研究生 毕业
language 语言 外语 | english spanish french german chinese mandarin japanese korean italian portuguese russian arabic
    英语 日语 法语 德语 韩语 西班牙语 中文 粤语
programming_language 编程语言 | python javascript typescript java rust golang ruby swift kotlin php sql
database 数据库 | postgres postgresql mysql sqlite mongodb redis oracle
framework 框架 | react vue angular django flask fastapi spring rails express pytorch tensorflow
device gadget electronics 设备 电子产品 数码 | phone laptop computer tablet camera headphones watch console speaker
    kindle 手机 电脑 平板 相机 耳机 手表 音箱
appliance 家电 电器 | fridge oven microwave dishwasher washer dryer vacuum blender 冰箱 洗衣机 空调 电视 微波炉 烤箱
    热水器
social_media 社交媒体 社交平台 | instagram facebook twitter tiktok youtube reddit linkedin 微信 微博 抖音 小红书 朋友圈
    知乎
furniture 家具 | sofa couch table chair desk bed shelf bookshelf wardrobe dresser 沙发 桌子 椅子 床 书架 衣柜 茶几
room 房间 | kitchen bedroom bathroom living_room garage basement attic 厨房 卧室 客厅 卫生间 书房 阳台
chore housework 家务 | laundry dishes cleaning vacuum mop cooking trash ironing 洗碗 洗衣 拖地 扫地 做饭 打扫 倒垃圾
tool 工具 | hammer drill screwdriver wrench pliers ladder 锤子 电钻 螺丝刀 扳手 钳子
clothes clothing outfit 衣服 服装 | shirt dress jacket coat jeans pants sweater skirt hoodie suit shoes 衬衫 裙子 外套
    裤子 毛衣 羽绒服 卫衣 西装
footwear shoe 鞋 鞋子 | sneakers boots sandals heels slippers trainers 跑鞋 运动鞋 靴子 凉鞋 皮鞋
jewelry jewellery accessory 首饰 配饰 | necklace ring bracelet earrings pendant watch scarf hat 项链 戒指 手链 耳环 手镯
    围巾
skincare cosmetics 护肤品 化妆品 | lipstick sunscreen moisturizer serum perfume foundation 口红 防晒 面膜 精华 香水 面霜
color colour 颜色 | red blue green yellow purple pink orange black white gray brown 红色 蓝色 绿色 黄色 紫色 粉色 黑色
    白色
flower 花卉 鲜花 | rose tulip lily sunflower daisy orchid lavender peony 玫瑰 百合 向日葵 郁金香 兰花 牡丹 樱花 桂花
plant 植物 绿植 | flower tree succulent cactus fern herb bamboo seedling 多肉 绿萝 仙人掌 月季 竹子 树
tree 树木 | oak pine maple birch willow palm cedar 松树 银杏 柳树 枫树 梧桐
weather 天气 | rain snow sunny cloudy storm wind hot cold fog 下雨 下雪 晴 阴天 台风 降温 高温
season 季节 | spring summer autumn fall winter 春天 夏天 秋天 冬天
disaster 灾害 | flood earthquake fire hurricane storm tornado drought 洪水 地震 火灾 台风 暴雨
holiday festival 节日 节假日 | christmas thanksgiving easter halloween new_year 春节 中秋 端午 国庆 清明 元旦 元宵 五一
    七夕
milestone life_event 大事 | wedding graduation birth promotion retirement moved engaged divorce 结婚 毕业 升职 搬家 退休
    买房
gift 礼物 | gave present birthday flowers card necklace watch surprise 送 生日 鲜花 红包 惊喜
expense spending 开销 支出 消费 | rent bill groceries paid bought cost fee subscription 房租 账单 水电 花了 买 支付 元
finance financial 财务 经济状况 | money salary savings debt loan budget rent mortgage afford 工资 存款 贷款 预算 收入
    房贷
investment 投资 理财 | stock fund bond etf crypto bitcoin portfolio dividend 股票 基金 债券 定投 黄金 定期 收益
charity volunteering 公益 慈善 | donate fundraiser shelter food_bank nonprofit homeless 捐款 志愿者 义工 义卖 支教
religion faith 宗教 信仰 | church god pray christian muslim jewish buddhist temple mosque 佛教 基督教 寺庙 教堂 祈祷
politics political 政治 | election vote campaign government policy council liberal conservative 选举 投票 政府 政策
paperwork 证件 | passport visa license certificate permit id_card 身份证 护照 签证 驾照 户口本
"""

# From one term to fields of pu.model.names.
FIELD_CUES = """
live reside residence move relocate based 住 居住 定居 搬 现居 | city address
city town 城市 | city
address street postcode zip 地址 住址 | address
work job career employed 工作 上班 任职 就职 | employer role
employer company firm workplace office 公司 单位 雇主 | employer
role title position occupation profession 职位 职务 职业 岗位 | role
born birth 出生 | birthday hometown
birthday birthdate dob bday 生日 | birthday
hometown grow originally 家乡 老家 籍贯 故乡 长大 | hometown
country 国家 | country nationality
nationality citizen citizenship 国籍 | nationality country
call number phone telephone tel mobile cell 电话 号码 手机 | phone
contact reach 联系 | phone email
email mail 邮箱 邮件 | email
website homepage site url blog 网站 主页 网址 | website
school university college study graduate 学校 大学 上学 毕业 就读 | school
married wife husband spouse partner 结婚 妻子 丈夫 老婆 老公 配偶 爱人 太太 | spouse
nickname alias 昵称 外号 绰号 小名 | nickname
age old 年龄 年纪 岁 多大 | age birthday
allergy allergic intolerant 过敏 忌口 | allergy
relationship related 关系 | relationship
"""

# Words that hold a one-character entry and have nothing to do with it.
COMPOUNDS = """
记住 抓住 忍住 不住 站住 留住 住院 热狗 狗血 熊猫 天猫 猫腻 秘书 书记 书房 书店 书架 大妈 舅妈 干妈 小姐 空姐 帅哥 大家
专家 家具 家电 人家 商家 厂家 玩家 画家 家伙 车间 车站 车位 下车 上车 病毒 毛病 买单 卖力 吃力 吃亏 口吃 喝彩 听说 打听
好听 据说 说法 来说 说不定 山东 山西 中山 唐山 佛山 湖南 湖北 江湖 河南 河北 银河 菜单 菜鸟 炸药 山药 投票 钞票 借口
借助 凭借 死机 死心 累计 积累 累积 难道 难怪 难得 难免 贵州 贵阳 宝贵 贵姓 恐怕 哪怕 慢慢 慢性 修养 修行 熟练 教室 教材
教程 佛教 科学 数学 化学 文学 医学 哲学 小学 中学 学者 写字楼 画面 玩笑 玩意 找零 穿越 穿过 爱情 痛快 痛苦 心疼 伤害
肉眼 肌肉 鸡肉 牛肉 猪肉 羊肉 多肉 茶几 酒精 寄托 跑道 夸张 烦恼 连忙
"""

PROBES = {
    "feelings": """
        feel happy sad angry anxious worried excited proud afraid lonely grateful stressed tired upset calm
        心情 感觉 开心 难过 生气 焦虑 担心 激动 害怕 孤独 感动 压力 委屈 后悔 失望
    """,
    "interests": """
        love enjoy favorite hobby passion interested fun learn play read music game travel sport cook
        喜欢 爱好 兴趣 最爱 着迷 好玩 学习 看书 音乐 电影 游戏 旅行 运动 做饭 收藏
    """,
    "people": """
        friend family mom dad sister brother wife husband partner son daughter colleague boss neighbor teacher
        朋友 家人 妈妈 爸爸 姐姐 哥哥 老婆 老公 孩子 同事 同学 领导 老师 邻居 室友
    """,
}
