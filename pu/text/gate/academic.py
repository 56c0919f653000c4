"""The vocabulary of reference books, which marks a bare topic ("atomic mass of helium") as a general question.

The names of school subjects are left out, because they are as often news of a life ("top marks in chemistry").
"""

ENGLISH = """
    theory principle law formula theorem lemma proof axiom paradox hypothesis definition concept intuition mechanism
    origin timeline symbolism significance characteristic classification taxonomy facts summary synopsis versus vs
    populous atom atomic molecule molecular molar electron proton neutron photon ion isotope quantum relativity
    gravity entropy thermodynamics velocity acceleration momentum friction wavelength viscosity magnetism oxidation
    catalyst hydrogen helium carbon nitrogen chlorine sulfur aluminium aluminum uranium ethanol methane planet galaxy
    orbit solar lunar comet asteroid nebula jupiter saturn neptune equator latitude longitude tectonic continent
    peninsula glacier volcano erosion ecosystem photosynthesis mitosis meiosis evolution species mammal reptile
    dinosaur fossil population currency gdp inflation capitalism socialism democracy feudalism empire dynasty
    revolution treaty renaissance medieval ancient mythology civilization civilisation century emperor pharaoh
    triangle sphere cylinder cone rectangle hexagon perimeter circumference diameter hypotenuse angle sin cos sine
    cosine tangent ln sqrt factorial quadratic determinant permutation combination divisor numeral fibonacci pi
    deviation correlation distribution binomial gaussian bayes anova ratio squared cubed divided noun verb adjective
    adverb pronoun preposition participle subjunctive conjugation conjugate pronunciation idiom metaphor etymology
    acronym abbreviation spelling sonnet alphabet vowel syllable ounce gallon litre liter celsius fahrenheit kelvin
    joule watt hectare acre kilobyte megabyte gigabyte terabyte english_for spanish_for french_for german_for
    italian_for japanese_for chinese_for latin_for rules_of causes_of types_of stages_of effects_of speed_of author_of
    inventor_of distance_from distance_between gcd lcm area_of poem_about story_about essay_on on_earth largest
    tallest densest mass_of density_of past_tense a_circle height_of length_of depth_of width_of symbol_for flag_of
    inverse_of equals slope president ocean
"""

CHINESE = """
    原理 定律 定义 概念 含义 由来 起源 来历 出处 典故 特点 特征 分类 种类 优缺点 异同 简介 历史背景 的历史 的距离
    的用法 的英文 的读音 的拼音 的全称 的缩写 世界上最 人口 体积 周长 半径 直径 海拔 经度 纬度 原子 分子 质子 量子
    元素 化合物 化学式 沸点 熔点 光速 引力 加速度 相对论 催化 氧化 地球 月球 行星 恒星 银河 黑洞 板块 物种 进化 光合
    朝代 王朝 帝国 革命 条约 战役 通货 货币 汇率 三角形 圆形 椭圆 抛物线 质数 素数 因数 倍数 立方 阶乘 对数 数列
    不等式 行列式 正弦 余弦 微分 正态 乘以 除以 成语 诗句 名句 古诗 文言文 歇后语 名词 动词 形容词 副词 时态 从句
    过去式 复数 笔顺 部首 英里 英寸 盎司 摄氏 华氏 的密度 的面积 的作用 太阳系 的作者 的平方 的高度 的长度 的深度
    的原因 的过程 的规则 的性质 的结构 的成分 的象征
"""
