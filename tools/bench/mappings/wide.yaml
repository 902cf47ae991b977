labels:
  Row:
    key: id
    types: {
      id: int, c1: float, c2: date, c4: int, c5: float, c6: date, c8: int, c9: float, c10: date,
      c12: int, c13: float, c14: date, c16: int, c17: float, c18: date, c20: int, c21: float,
      c22: date, c24: int, c25: float, c26: date, c28: int, c29: float, c30: date, c32: int,
      c33: float, c34: date, c36: int, c37: float, c38: date, c40: int, c41: float, c42: date,
      c44: int, c45: float, c46: date, c48: int, c49: float, c50: date, c52: int, c53: float,
      c54: date, c56: int, c57: float, c58: date, c60: int, c61: float, c62: date, c64: int,
      c65: float, c66: date, c68: int, c69: float, c70: date, c72: int, c73: float, c74: date,
      c76: int, c77: float, c78: date, c80: int, c81: float, c82: date, c84: int, c85: float,
      c86: date, c88: int, c89: float, c90: date, c92: int, c93: float, c94: date, c96: int,
      c97: float, c98: date, c100: int, c101: float, c102: date, c104: int, c105: float,
      c106: date, c108: int, c109: float, c110: date, c112: int, c113: float, c114: date,
      c116: int, c117: float, c118: date, c120: int, c121: float, c122: date, c124: int,
      c125: float, c126: date, c128: int, c129: float, c130: date, c132: int, c133: float,
      c134: date, c136: int, c137: float, c138: date, c140: int, c141: float, c142: date,
      c144: int, c145: float, c146: date, c148: int, c149: float, c150: date, c152: int,
      c153: float, c154: date, c156: int, c157: float, c158: date, c160: int, c161: float,
      c162: date, c164: int, c165: float, c166: date, c168: int, c169: float, c170: date,
      c172: int, c173: float, c174: date, c176: int, c177: float, c178: date, c180: int,
      c181: float, c182: date, c184: int, c185: float, c186: date, c188: int, c189: float,
      c190: date, c192: int, c193: float, c194: date, c196: int, c197: float, c198: date}
sources:
  - {file: rows.csv, vertices: [{label: Row}]}
