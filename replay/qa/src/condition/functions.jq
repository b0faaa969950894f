# Functions of jq's manual that jaq lacks.
def IN(candidates): . as $value | any(candidates; . == $value);
def IN(sources; candidates): any(sources == candidates; .);
def INDEX(rows; key): [rows | {key: (key | tostring), value: .}] | from_entries;
def INDEX(key): INDEX(.[]; key);
def JOIN($index; rows; key): rows | [., $index[key]];
def JOIN($index; rows; key; merge): JOIN($index; rows; key) | merge;
def JOIN($index; key): [JOIN($index; .[]; key)];
def leaf_paths: paths(type != "array" and type != "object");
