// The Chinese for the journal, the calendar, a source and an answer.
addChinese({
  "Journal": "日志", "Calendar and filters": "日历与筛选", "Conversation": "对话",
  "Earlier": "更早", "Later": "更晚", "More": "更多", "Latest first": "从新到旧", "In order": "按时间顺序",
  "Speaker": "说话人", "Everyone": "所有人", "From": "来源", "All sources": "所有来源", "Not imported": "直接记下的",
  "{0} and others": "{0} 等", "An import": "一次导入", "Years": "年份", "1 capture": "1 条原话", "{0} captures": "{0} 条原话",
  "Read this conversation": "只看这段对话", "Read that day": "看当天的日志", "Read all": "阅读全文", "Open": "打开",
  "Details": "详情", "Nothing from then on.": "此后没有记录。",
  "Nothing on {0}. This is what came next.": "{0}没有记录，以下是之后的内容。",
  "Nothing in {0}. This is what came next.": "{0}没有记录，以下是之后的内容。",
  "Show earlier text": "显示前文", "Show more text": "显示后文", "from {0}": "读自 {0}",
  "Only near in meaning": "只是意思相近", "Reading {0} as {1}.": "已把“{0}”当作“{1}”。",
  "No note is from that period; nearest to it": "那段时间没有记录；以下是最接近的",
  "From that period, oldest first": "那段时间的记录，从早到晚", "a note": "一条记录", "a statement": "一条陈述", "via": "经由",
});
