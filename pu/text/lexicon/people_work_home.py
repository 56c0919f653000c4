"""Synonyms for people, work, health and home, a meaning to a row. Words after `|` are too broad to be looked up."""

_PEOPLE = """
mother mom mum mama mommy mummy 妈 妈妈 母亲 老妈
father dad daddy papa 爸 爸爸 父亲 老爸 爹
parent 父母 爸妈 双亲 家长 | mom dad mother father folks 妈妈 爸爸
child kid 孩子 小孩 儿童 子女 娃 小朋友 | son daughter little_one 儿子 女儿
baby infant newborn 宝宝 婴儿 新生儿
son 儿子 | boy
daughter 女儿 闺女 | girl
brother bro 兄弟 | 哥哥 弟弟
sister sis 姐妹 | 姐姐 妹妹
哥 哥哥 大哥 老哥 兄长 | brother
弟 弟弟 老弟 | brother
姐 姐姐 大姐 老姐 | sister
妹 妹妹 老妹 小妹 | sister
sibling 兄弟姐妹 | brother sister 哥哥 姐姐 弟弟 妹妹
grandmother grandma granny nana gran | 奶奶 外婆 姥姥
grandfather grandpa granddad grandad | 爷爷 外公 姥爷
奶奶 祖母 | grandma grandmother
爷爷 祖父 | grandpa grandfather
外婆 姥姥 外祖母 | grandma grandmother
外公 姥爷 外祖父 | grandpa grandfather
grandparent 祖父母 | grandma grandpa grandmother grandfather 爷爷 奶奶
grandchild grandkid | grandson granddaughter 孙子 孙女
aunt auntie aunty | 姑姑 阿姨 姨妈 舅妈
姑姑 姑妈 姑母 | aunt
姨妈 小姨 大姨 姨母 | aunt
uncle | 叔叔 舅舅 伯伯
舅舅 舅父 | uncle
叔叔 叔父 | uncle
cousin 表亲 | 表哥 表姐 表弟 表妹 堂哥 堂姐 堂弟 堂妹
nephew 侄子 外甥
niece 侄女 外甥女
mother_in_law 婆婆 岳母 丈母娘
father_in_law 公公 岳父 老丈人
husband hubby 丈夫 老公 | spouse 先生
wife 妻子 老婆 太太 媳妇 | spouse
spouse partner 配偶 伴侣 爱人 另一半 | husband wife boyfriend girlfriend 老公 老婆
boyfriend bf 男朋友 男友 | partner 对象
girlfriend gf 女朋友 女友 | partner 对象
fiance fiancee 未婚夫 未婚妻 | engaged
ex 前任 前男友 前女友
family 家人 家庭 家里人 全家 | fam folks
relative 亲戚 亲属 亲人 | family
friend buddy pal 朋友 好友 哥们 闺蜜 | mate
best_friend bestie bff 挚友 死党 | friend 闺蜜
neighbor neighbour 邻居 街坊 | next_door
roommate flatmate housemate roomie 室友 舍友
classmate schoolmate 同学 同窗
colleague coworker co_worker teammate workmate 同事 队友
boss manager supervisor 老板 领导 上司 经理 主管
employee staff worker 员工 职员 下属
client customer 客户 顾客 甲方
teacher instructor tutor professor 老师 教师 教授
mentor adviser advisor 导师 师傅 | coach
coach trainer 教练 私教
student pupil learner 学生 学员
guest visitor 客人 访客 来宾
landlord landlady 房东
tenant renter 租客 房客
lawyer attorney solicitor 律师
police cop 警察 民警
nanny babysitter 保姆 月嫂
author writer 作者 作家
programmer developer coder 程序员 | engineer
actor actress 演员
singer vocalist 歌手
relationship romance 恋爱 感情 恋情 | dating
friendship 友谊 友情 | friend
community neighborhood neighbourhood 社区 小区
group club 小组 社团 俱乐部 | team
team squad crew 团队 球队
name 名字 姓名 | called 叫
nickname 昵称 外号 绰号 小名 | call
age 年龄 年纪 几岁 | years_old 岁
personality temperament 性格 个性 脾气 | character
childhood 童年 小时候 儿时 | kid growing_up young
teenager teen adolescent 青少年
elderly 老人 老年人 长辈 | senior
"""

_WORK_AND_MONEY = """
job work career occupation profession employment 工作 职业 上班 事业 | position gig
company firm employer 公司 单位 企业 雇主 | business
business startup venture 生意 创业 | company shop
office workplace 办公室 工位
meeting 会议 开会 例会 | call
conference convention summit 大会 峰会 研讨会
workshop seminar 工作坊 讲座 | class
interview 面试
resume cv 简历
internship intern 实习
project 项目 课题
task chore errand 任务 待办
deadline due_date 截止 期限 | due
report 报告 汇报 报表
presentation speech 演讲 演示 | talk slides
contract agreement 合同 协议 合约
promotion promoted 升职 晋升 提拔
overtime 加班 | working_late
business_trip 出差 差旅
day_off time_off 请假 休假 调休 | leave
schedule timetable agenda calendar 日程 行程 时间表 | 安排
salary wage paycheck income earnings 工资 薪水 薪资 收入 月薪 | pay
bonus 奖金 年终奖
pay_raise pay_rise 加薪 涨薪 | raise
money cash funds 钱 资金 现金
price cost 价格 价钱 多少钱 费用 | paid 花了 元
expense spending 开销 支出 花费 消费 开支 | cost
budget 预算
savings 存款 积蓄 存钱 攒钱 储蓄 | save
debt loan 贷款 欠款 债务 借款 | owe
mortgage 房贷 按揭 月供
rent lease 房租 租金 租房
bill invoice receipt 账单 发票 收据
tax 税 个税 报税
insurance 保险 保单 医保
investment 投资 理财 | stock fund
stock 股票 炒股 股市 | shares
bank 银行
credit_card 信用卡
discount sale coupon bargain 折扣 打折 优惠 促销 | deal
refund 退款 退货 | return
reimbursement reimburse 报销
charity nonprofit 慈善 公益 | fundraiser
pension 养老金 退休金
school 学校 上学
university college uni 大学 高校 学院
kindergarten preschool daycare nursery 幼儿园 托儿所
class course lesson 课 课程 上课 | workshop
exam test quiz 考试 测验 考核
grade score 成绩 分数 得分 | mark
homework assignment coursework 作业 功课
degree diploma 学位 学历 文凭
certificate certification qualification 证书 资格证 考证
license licence permit 执照 许可证 驾照
thesis dissertation essay 论文 | paper
education 教育 学业 | school study degree
scholarship 奖学金 | grant
tuition 学费
semester 学期 | term
skill ability talent 技能 能力 本领 特长
goal aim ambition aspiration objective 目标 志向 理想 梦想 | dream
idea 想法 主意 点子 | thought
advice tip suggestion recommendation 建议 意见 忠告
problem issue trouble difficulty 问题 麻烦 困难 难题
challenge obstacle setback hurdle hardship 挑战 挫折 障碍 | struggle tough
mistake error fault 错误 失误 出错 | bug
reason cause 原因 理由 缘故
result outcome 结果 成果 结论
progress 进展 进度
method approach technique strategy 方法 办法 方式 策略 技巧 | way
opportunity chance 机会 机遇
achievement accomplishment milestone 成就 里程碑 | proud
award prize trophy medal 奖 奖项 获奖 奖杯 奖牌 | won
feedback review 反馈 评价 点评
opinion viewpoint 看法 观点 | think 觉得
habit routine 习惯 惯例 作息
experience 经历 经验 体验
"""

_HEALTH = """
health wellbeing 健康 身体
doctor physician gp 医生 大夫 医师 | doc
see_a_doctor see_the_doctor 看病 就医 就诊 看医生 门诊 | doctor hospital 医院 挂号
hospital clinic 医院 诊所
dentist 牙医 牙科 口腔科
vet veterinarian 兽医 宠物医院
nurse 护士
checkup check_up 体检 复查 复诊 | 检查
illness sickness disease sick ill unwell 病 生病 疾病 不舒服 | condition
flu influenza 感冒 流感 着凉 | cold
fever 发烧 发热 | temperature
cough 咳嗽
headache migraine 头疼 头痛 偏头痛
stomachache stomach_ache 胃疼 胃痛 肚子疼 腹痛
pain ache sore 疼 痛 疼痛 酸痛 | hurt
injury injured wound hurt 受伤 伤 损伤 | sprain
sprain 扭伤 崴脚 | twisted
fracture 骨折 | broke
allergy allergic 过敏 | intolerant
medicine medication drug pill meds prescription 药 药物 吃药 服药 药品
pharmacy drugstore 药店 药房
surgery 手术 开刀 | operation
treatment therapy 治疗 疗法 理疗
counseling counselling therapist counselor 心理咨询 咨询师 | therapy
vaccine vaccination 疫苗 接种 | shot jab
diagnosis 诊断 确诊
hypertension blood_pressure 血压 高血压
diabetes blood_sugar 血糖 糖尿病
insomnia sleepless 失眠 睡不着
weight 体重 | pounds kg 公斤
lose_weight weight_loss slim_down 减肥 瘦身 减重 减脂 | diet
diet nutrition 饮食 膳食 营养 | eating
pregnant pregnancy 怀孕 孕期 | expecting
exercise workout work_out fitness 锻炼 运动 健身 | gym training 训练
gym 健身房
meditation 冥想 正念 打坐
massage 按摩 推拿
stomach belly tummy 肚子 胃 肠胃
tooth 牙 牙齿 | dental
eye eyesight 眼睛 视力
knee 膝盖 膝关节
haircut hairstyle 理发 剪头发 发型 | hair
feeling emotion mood 心情 情绪 感受 感觉 心态
stress pressure 压力 | overwhelmed tense
depression depressed 抑郁 消沉
confidence self_esteem 自信 信心
"""

_HOME_AND_FOOD = """
home house 家 房子 住处 住所 | place apartment
apartment condo 公寓 | flat 房子
hometown home_town birthplace 家乡 老家 故乡 | grew_up
address 地址 住址
room bedroom 房间 卧室
living_room lounge 客厅
kitchen 厨房
bathroom toilet restroom washroom 卫生间 厕所 洗手间 浴室
garden yard backyard 花园 院子 菜园
balcony patio porch terrace 阳台 露台
sofa couch 沙发
desk table 桌子 书桌
closet wardrobe cupboard cabinet 衣柜 柜子
lamp 灯 台灯 | light
fridge refrigerator 冰箱
washing_machine washer 洗衣机
air_conditioner air_conditioning aircon 空调
trash garbage rubbish 垃圾
housework chores 家务 | cleaning
laundry 洗衣服
key 钥匙
flower blossom bloom bouquet 鲜花 花束
plant houseplant 植物 绿植 盆栽
food meal dish cuisine 食物 饭菜 美食 菜 | eat 吃
breakfast 早餐 早饭
lunch 午餐 午饭 中饭
dinner supper 晚餐 晚饭
snack 零食 小吃 点心 夜宵
dessert sweets 甜点 甜品 甜食 | treat
restaurant diner eatery bistro 餐厅 饭店 餐馆 饭馆
cafe coffee_shop 咖啡馆 咖啡店 咖啡厅
bar pub 酒吧
takeout takeaway 外卖 | delivery
recipe 食谱 菜谱 做法
ingredient 食材 配料 原料
coffee 咖啡 | latte espresso 拿铁
tea 茶 茶叶
milk_tea bubble_tea boba 奶茶
alcohol booze liquor 酒 喝酒 饮酒 | beer wine
beer 啤酒
wine 红酒 葡萄酒
soda soft_drink 汽水 可乐
milk 牛奶 | dairy
vegetable veggie 蔬菜 青菜
vegetarian vegan plant_based 素食 吃素
fruit 水果
meat 肉 肉类
noodle 面条 | pasta ramen
rice 米饭 大米
bread 面包 | toast loaf
cake 蛋糕
cookie biscuit 饼干
candy 糖果
ice_cream icecream gelato 冰淇淋 冰激凌 雪糕
dumpling 饺子 水饺
hotpot hot_pot 火锅
barbecue bbq grill cookout 烧烤 烤肉 烤串
potato 土豆 马铃薯
tomato 西红柿 番茄
egg 鸡蛋
flavor flavour taste 味道 口味
grocery 买菜 | supermarket
shop store 商店 店铺 门店
supermarket 超市
mall shopping_center shopping_centre 商场 购物中心
parcel package 快递 包裹 | delivery
gift 礼物 礼品 | present gave 送
clothes clothing outfit apparel 衣服 服装 衣物
shoe sneaker footwear 鞋 鞋子 运动鞋 | boots
coat jacket 外套 大衣 夹克
pants trousers 裤子 | jeans
dress skirt gown 裙子 连衣裙
bag backpack handbag purse 包包 背包 书包
wallet 钱包
jewelry jewellery 首饰 珠宝
necklace pendant 项链 吊坠
glasses spectacles eyeglasses 眼镜
makeup cosmetics 化妆品 化妆
toy 玩具
brand 品牌 牌子
color colour 颜色 色彩
pet 宠物
dog puppy pup doggy doggo pooch 狗 小狗 狗狗 犬
cat kitten kitty 猫 小猫 猫咪
rabbit bunny 兔子
turtle tortoise 乌龟
bird 鸟 小鸟
horse pony 马匹 | 骑马
animal creature wildlife 动物
shelter 收容所 救助站 | rescue
"""

THINGS = _PEOPLE + _WORK_AND_MONEY + _HEALTH + _HOME_AND_FOOD
