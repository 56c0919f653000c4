"""Synonyms for travel, pastimes, devices and occasions. Words after `|` are too broad to be looked up."""

LEISURE = """
trip travel journey tour 旅行 旅游 出游 出行 | visit vacation went
vacation holiday getaway 假期 度假 放假 | trip break
abroad overseas 国外 海外 出国
destination 目的地
attraction landmark sightseeing 景点 景区 名胜 观光
hotel hostel motel accommodation lodging 酒店 宾馆 旅馆 民宿 住宿
ticket 票 门票 车票 机票
luggage baggage suitcase 行李 行李箱
passport 护照
visa 签证
souvenir keepsake memento 纪念品 特产
flight plane airplane fly 飞机 航班
airport 机场
train railway 火车 高铁 动车 列车
subway metro 地铁 | underground tube
bus 公交 公交车 巴士 大巴
taxi cab uber 出租车 打车 网约车 的士
car automobile vehicle 车 汽车 车子 轿车
bike bicycle cycling 自行车 单车 骑行 骑车
motorcycle motorbike scooter 摩托车 电动车
boat ship ferry 船 轮船 游船
road_trip roadtrip 自驾 自驾游
commute 通勤 上下班
traffic congestion 堵车 塞车 拥堵
accident crash collision 事故 车祸 意外
fuel petrol gasoline 汽油 | gas
road street 马路 街道 道路
route 路线 线路
city town 城市 市区
country nation 国家
countryside village rural 乡下 农村 乡村
place location spot venue 地方 地点 位置 场所
beach seaside coast shore 海边 海滩 沙滩
sea ocean 大海 海洋
mountain hill peak 山 山顶 山峰
forest woods 森林 树林
lake pond 湖 湖边
river creek 河 河边 江边
park 公园
nature outdoors 大自然 户外 野外
scenery landscape 风景 景色 | view
sunset dusk 日落 夕阳
sunrise dawn 日出
weather climate 天气 气候
rain 下雨 雨天 | storm
snow 下雪 雪天
autumn 秋天 秋季 | fall
museum 博物馆
exhibition exhibit gallery 展览 画展 美术馆 看展 | show
library 图书馆
church chapel 教堂
temple shrine 寺庙 寺院
religion faith 宗教 信仰 | spiritual
usa united_states america 美国
uk united_kingdom britain 英国 | england
nyc new_york 纽约
china 中国
japan 日本
hobby pastime 爱好 兴趣 消遣 | interest passion
free_time spare_time leisure downtime 业余 空闲 闲暇 休闲
sport athletics 体育 | 运动
soccer football 足球 踢球
basketball hoops 篮球
table_tennis ping_pong 乒乓球
badminton 羽毛球
tennis 网球
yoga 瑜伽
marathon 马拉松 半马 全马
competition contest tournament championship 比赛 竞赛 大赛 赛事 | match race
game gaming videogame video_game 游戏 电游
board_game boardgame tabletop 桌游
movie film 电影 影片
cinema movie_theater 电影院 影院
tv television 电视
series tv_show sitcom 电视剧 剧集 追剧 | show
anime cartoon animation 动漫 动画 动画片
comic manga 漫画
book novel 书 书籍 小说 | read
story tale 故事
poem poetry 诗 诗歌
diary journal 日记 手账
article blog 文章 博客 | post
script screenplay 剧本
music 音乐
song tune 歌 歌曲 曲子 | track
band 乐队
concert gig 演唱会 音乐会 | show
performance 演出 表演 | show
theater theatre 剧院 话剧 戏剧 | play
piano 钢琴
guitar 吉他
violin fiddle 小提琴
art artwork 艺术 美术
pottery ceramics 陶艺 陶瓷 | clay
craft handmade diy 手工 手作
calligraphy 书法 练字
photo picture photograph pic snapshot 照片 相片 图片 | image shot
photography 摄影 拍照 | camera photo
video clip footage vlog 视频 录像
podcast 播客
phone cellphone smartphone 手机 电话 | mobile iphone
computer laptop pc 电脑 计算机 笔记本 | macbook
tablet ipad 平板
camera 相机 照相机
headphones earphones earbuds headset 耳机
screen monitor 屏幕 显示器 | display
smartwatch wristwatch 手表 手环 | watch
battery 电池 电量
app software 软件 应用 程序 | application program
website webpage 网站 网页 | site
internet wifi 网络 上网 | online
email e_mail 邮件 邮箱 电子邮件
message 消息 短信 信息 留言 | text
letter 信件 写信 | note
password passcode 密码 口令
account 账号 账户 帐号
document file 文件 文档 资料
device gadget equipment gear 设备 装备 器材
database db 数据库
birthday bday 生日 | born
anniversary 纪念日 周年
wedding 婚礼 婚宴 喜酒 | married
funeral 葬礼 追悼会 丧事
party gathering get_together 聚会 派对 聚餐
reunion 团聚 重聚 团圆
event activity 活动
ceremony 仪式 典礼
festival 节日 | fest
parade 游行
christmas xmas 圣诞 圣诞节
spring_festival chinese_new_year lunar_new_year 春节 过年
military army 军队 部队 当兵
"""
