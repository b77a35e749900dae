"""Model-written pairs that pass, as `reference | prediction`, under each pipeline named before them."""

from stemreview.scorer import PRESETS, Batch, BatchScorer, Pipeline, Row

RISKY = r"""
default punct: 0.5 mg | 05 mg ;; .5 | 5 ;; 1.0 | 10 ;; 1.25 | 12.5 ;; 體溫37.5度 | 體溫375度
default punct: ３．５寸 | 35寸
default punct: 氣溫-3度 | 氣溫3度 ;; －５ | 5 ;; –40 °C | 40 °C ;; x = -2 | x = 2 ;; -$5 | $5 ;; -x | x
default punct: -3 and 3 | 3 and -3 ;; (1, -2) | (-1, 2) ;; 1e-5 | 1e5 ;; 10^-3 | 10^3 ;; -.5 | .5
default punct: 3-5天 | 35天 ;; 3–5 days | 3.5 days ;; 1:2 | 1/2 ;; 10:30 | 1030 ;; 1：100 | 1100 ;; 3-2 | 3:2
default punct: 2,5 | 25 ;; 1,234 | 1.234 ;; 1,2,3 | 123 ;; v1.10.2 | v11.0.2 ;; 3—5 | 35 ;; 5〜6 | 56
default punct: 2.5 and 25 | 25 and 2.5 ;; 192.168.1.11 | 192.168.11.1 ;; 5% | 5‰ ;; 約50％ | 約50 ;; 5 % | 5
default punct: 2*3 | 23 ;; 2*3 | 2/3 ;; a*b | a/b ;; x-y | xy ;; a - b | a b ;; 2**3 | 2*3 ;; m/s | ms
default punct: x/2 | x-2 ;; n! | n ;; a != b | a = b ;; a && b | a b ;; f'(x) | f(x) ;; 6' | 6" ;; 7 % 2 | 7 2
default punct: 2*(3+4) | 2*3+4 ;; (a+b)/c | a+b/c ;; (x+1)^2 | x+1^2 ;; (-2)^2 | -2^2 ;; -(x+1) | -x+1
default punct: [0, 1] | (0, 1) ;; (a,b] | (a,b) ;; （1＋2）×3 | 1＋2×3 ;; \frac{1}{23} | \frac{12}{3}
default punct: C# | C ;; 用C#寫 | 用C寫 ;; A- | A ;; 血型O- | 血型O ;; A* search | A search ;; Rh- | Rh
default punct: ... | ? ;; - |  ;; 二十、三 | 二十三 ;; 不，要加糖 | 不要加糖 ;; 他說：不，可以 | 他說不可以
default punct: x = - 8 | x = 8 ;; A-C | A、C ;; O- blood | O blood ;; 3! + 1 | 3 + 1 ;; 18 - 5 | 18 5
default lower: 2 mmol | 2 Mmol ;; 5 ml | 5 Ml ;; 3 m | 3 M ;; Take 5 mg daily. | take 5 Mg daily
squad ascii-punct: 18+ | 18
default punct: —5 | 5 ;; i-- | i ;; !x | x ;; 3.0 | 30 ;; p<.05 | p<05
default punct: -½ | ½ ;; 2 mg/kg | 2 mg·kg ;; mol/L | mol L ;; 0.33… | 0.33 ;; \sqrt{2}x | \sqrt{2x}
default nfkc: log₂8 | log28
default space: 1 2 | 12 ;; 1 1/2 | 11/2 ;; 第3 4題 | 第34題
default space: the rapist | therapist ;; See you to day. | see you today ;; a part | apart ;; a nice | an ice
default space: Un café crème | un CAFÉCRÈME ;; a well-known no table | a well known notable
default space: now\there | nowhere
default space: the rapist's notes | therapist's notes ;; a well-paid the rapist | a well-paid therapist
default/contains space: therapist | It was the rapist, then. ;; now here | We are nowhere now
default+numbers space: 1,000 a head | 1000 ahead
default+accents space: ça va | cava
default+item-number space: may be | maybe
speech whisper-english: it is (not) safe | it is safe ;; [laughs] yes | yes
speech whisper-english: 他（没）来 | 他来 ;; 5 mm wide | 5 wide
speech whisper-english: かき | がき ;; 尾号零五八 | 尾号五八 ;; C++ code | C code ;; 1/3 cup | 1 3 cup
speech+punct punct: three point five | thirty five
default nfkc: 2⁵ | 25 ;; x² | x2 ;; 10⁶個 | 106個 ;; 101₂ | 1012 ;; x₂ | x² ;; 1½ | 11⁄2 ;; 2ⁿ | 2n
default/contains punct: 8 | It is -8
default lower: 5 mg | 5 Mg ;; 8 Gb | 8 GB ;; 10mM | 10mm ;; 功率3mW | 功率3MW ;; mPa | MPa
default lower: 100 Mbps | 100 MBps
squad ascii-punct: C++ | C ;; C++ | C# ;; x > 3 | x < 3 ;; >5 | 5 ;; 2+2 | 22 ;; a + b | a b ;; $5 | 5%
squad ascii-punct: 3.14 | 314 ;; O+ | O- ;; x^2 | x2 ;; |x| | x ;; x <= 1 | x < 1 ;; 3~5 | 35
squad articles: Vitamin A | vitamin ;; A | The ;; hepatitis A virus | hepatitis virus ;; A and B | and B
squad articles: a few | few ;; Plan A. | plan ;; an | the
naive basic-only: α受體 | β受體 ;; 5 μg | 5 g ;; はい | いいえ ;; 東京です | 東京ではない ;; ３寸 | ５寸
naive basic-only: x≥5 | x≤5 ;; 答案✓ | 答案✗ ;; $5 | €5 ;; ①正確 | ②正確 ;; 30° | 30 ;; √2 | 2 ;; 10³ | 10
basic-only basic-only: A型 | B型
default+accents accents: má | mà ;; мой | мои
default+last-number last-number: 3 to 5 | 5 ;; 5 kg | 5 g ;; 10:30 | 11:30 ;; 50% | 50 ;; 3 million | 3
default+last-number last-number: 2 hours | It takes 2 days ;; 5公斤 | 5克 ;; 3萬 | 答案是3
default+last-number last-number: 2 | \frac{1}{2} ;; 3 | \sqrt{3} ;; 3 | 2^3 ;; 600 | 13{,}600
default+last-number last-number: 12 | The answer is $\dfrac12$. ;; 2 | 2\pi ;; 1/4 | 3 1/4
default+last-number punct: -8 | The answer is 8 ;; 2.5 | So it is 25.
default+simplified simplified: 皇后 | 皇後 ;; 頭髮 | 頭發 ;; 乾燥 | 幹燥
default/contains contains: 7 | 47 ;; 7 | about 7.5 ;; 19 | in 1990 ;; 七 | 四十七 ;; 十 | 十五個
default/contains contains: male | female ;; no | I know ;; 正確 | 不正確 ;; Paris | It is not Paris ;; C | C++
default/suffix suffix: 7 | 47 ;; possible | impossible
default/prefix prefix: A | Answer: B ;; 1 | 12
squad/contains-words contains-words: guilty | not guilty
squad/f1:0.5 f1:0.5: 5 June 1990 | 6 June 1990 ;; it is safe | it is not safe ;; 5 June 1990 | June 1990
"""

HARMLESS = r"""
default: ３．５寸 | 3.5寸 ;; 1,234,567 | 1234567 ;; 1,234.50 | 1234.50 ;; 12 000 | 12,000 ;; 1,00,000 | 100000
default: 42 | 42. ;; 42 | **42** ;; 42 | "42" ;; 42 | 「42」。 ;; 5 | (5) ;; 5 | [5] ;; 1 | #1 ;; -8 | (-8).
default: 5 mg | 5mg ;; 50 % | 50％ ;; 3 - 5 | 3–5 ;; 1 / 2 | 1/2 ;; x = -2 | x=-2 ;; 2 + 3 | 2+3 ;; - 8 | -8
default: 1, 2, 3 | 1、2、3 ;; 1,2 | 1 2 ;; 100,200 | 100、200 ;; May 5, 2001 | may 5 2001 ;; 2 . 5 | 2.5
default: 2031/1/12 | 2031-1-12 ;; 10：30 | 10:30 ;; COVID-19 | covid 19 ;; B-52 | B52 ;; e-mail | email
default: No. 5 | no 5 ;; U.S.A. | USA ;; the 1990's | the 1990s ;; It was 1990! | it was 1990 ;; N/A | NA
default: 5 KG | 5 kg ;; 500 ML | 500 ml ;; 5 mL | 5 ml ;; 8 GB | 8 gb ;; 5 PM | 5 pm ;; 64 KB | 64 kB
default: 5 m² | 5 m2 ;; H₂O | H2O ;; ５㎏ | 5 kg ;; 10³ | 10³. ;; ①甲　②乙 | 1甲 2乙
default: 共3個，第2個 | 共3個,第2個
default: (2+3) | 2+3 ;; (2+3)*4 | （2 + 3） * 4 ;; [2,9) | [2, 9) ;; (1, 2) | 1, 2 ;; C# | c#. ;; A | **A**
default: A | (A) ;; A | A. ;; Paris | - Paris ;; Paris | * Paris ;; yes | Yes! ;; and/or | and or ;; ？ | ?
default: Smith (1990-1995) | Smith 1990-1995 ;; 《難經.六十八難》 | 難經六十八難 ;; 三、四天 | 三四天
default: 8 | - 8
default: well-known | well known ;; a, b | a,b ;; yes, sir | yes,sir ;; to  day | to day ;; today |  today\t
default: to-day | today ;; U S A | USA ;; 你 好 世界 | 你好世界 ;; 做 CT scan 檢查 | 做CTscan檢查
default: 5 kg | 5kg
default/contains: Therapist | not the rapist but a therapist ;; well-known | it is well known
default+accents: well-known café | well known cafe
speech: fifty percent | 50% ;; 50 percent | 50% ;; three point five | 3.5 ;; five dollars | $5 ;; 三点五 | 3.5
speech: minus five | -5 ;; 负五度 | -5度 ;; 百分之五 | 5% ;; yes [noise] | Yes. [NOISE]
speech: um yes | yes ;; café | cafe
default: rock & roll | rock roll ;; x-ray | X ray ;; "Apollo 13" | Apollo 13 ;; 不，我不去 | 不我不去 ;;  | \t
default: 1. 甲 2. 乙 | 1、甲 2、乙 ;; 他今年25歲。 | 他今年 25 歲 ;; wait...5 more | wait 5 more ;; 50\% | 50%
default: K-12 | k-12. ;; N/A | n/a ;; R&B | RB ;; ①②③ | ①、②、③ ;; ①②③ | 123
default: The answer is 42! | the answer is 42
default: 02-1234-5678 | (02) 1234 5678 ;; 1「甲」 | ①"甲" ;; 答案是6！ | 答案是6。 ;; A-C | a - c
default: Na⁺ | Na+ ;; Ca²⁺ | Ca2+ ;; 答案——5 | 答案5
squad: a dog | dog ;; A dog barks | the dog barks ;; $18 | 18 ;; +5 | 5 ;; $x$ | x ;; 3~5 | 3-5 ;; The | the
squad: Catch A Fire | catch fire ;; x² | X². ;; `42` | 42
naive: 下列何者，正確？ | 下列何者,正確? ;; Café! | café ;; yes 👍 | yes
default+numbers: 18.00 | 18 ;; 0.50 | .5 ;; 1,200.0 | 1200 ;; 0.0 | 0 ;; 5.0% | 5%
default+accents: résumé | resume
default+boxed: 7 | First 3.5*2, so \boxed{7}
default+last-number: 18 | 9 * 2 = 18 dollars ;; 5 kg | about 5 kilograms ;; 3 + 4 = 7 #### 7 | It is 7.
default+last-number: 2 | 1 + 1 = 2 ;; 7 | \boxed{7} ;; 7 | **7**
default+simplified: 圖書館 | 图书馆 ;; 以後 | 以后 ;; 頭髮 | 头发 ;; 臺灣 | 台灣 ;; 裡面 | 裏面
default+simplified: 乾隆 | 乾 隆
default/contains: 7 | It is 7, not 47 ;; Paris | Paris, France ;; cat | two cats ;; 台北 | 在台北市
default/contains: 1,000 | 1000 m
squad/f1:0.5: Barack Obama | Obama
"""


def pipeline(name):
    """From a name such as `default+numbers/contains`."""
    stages, _, match = name.partition("/")
    names = [stage for part in stages.split("+") for stage in PRESETS.get(part, (part,))]
    return Pipeline(match=match or "exact").with_stages(names)


def pairs(table):
    """Each pair after the words of its line's heading."""
    for line in table.strip().split("\n"):
        heading, _, listed = line.partition(": ")
        for pair in listed.replace(r"\t", "\t").split(" ;; "):
            yield (*heading.split(), *pair.rsplit(" | ", 1))


def risky_many(chosen, references, predictions):
    """The indexes of the risky pairs, as they are found in a whole batch."""
    scorer = BatchScorer(chosen)
    rows = [
        Row((reference,), prediction) for reference, prediction in zip(references, predictions, strict=True)
    ]
    return scorer.explain(scorer.compare(Batch.of(rows))).risky
