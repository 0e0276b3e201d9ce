package golang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ctx/ctx/internal/facts"
	"github.com/ctx/ctx/internal/graph/eval"
)

// satisfiesStandard reports whether t has all the methods of one of
// standardInterfaces that d is among.
func (r *resolver) satisfiesStandard(t eval.Value, d eval.Decl) bool {
	has := func(method string) bool {
		name, count, _ := strings.Cut(method, "/")
		found := r.Ev.Member(t, name, facts.MethodSpace)
		if len(found.Decls) == 0 {
			return found.Found()
		}
		f := found.Decls[0].Body()
		return f.Kind == eval.FunctionValue && strconv.Itoa(len(eval.Parameters(f))) == count
	}
	for iface := range strings.FieldsSeq(standardInterfaces) {
		if strings.Contains(","+iface, ","+d.Name()+"/") &&
			!slices.ContainsFunc(strings.Split(iface, ","), func(method string) bool { return !has(method) }) {
			return !slices.ContainsFunc(eval.Parameters(d.Body()), func(p eval.Decl) bool { return isOwnType(r.Ev.DeclValue(p)) })
		}
	}
	return false
}

// isOwnType reports whether v is of a struct, or of an interface with methods, that the repository names. No standard interface takes one.
func isOwnType(v eval.Value) bool {
	_, isNamed := v.Owner()
	return isNamed && v.Param == 0 && (v.Body().Kind == facts.ScopeClass || v.Body().Kind == facts.ScopeInterface && len(v.Unit.InScope(v.Scope)) > 0)
}

// builtins are the predeclared names.
const builtins eval.WordList = " any append bool byte cap clear close comparable complex complex64 complex128 copy delete error false " +
	"float32 float64 imag int int8 int16 int32 int64 iota len make max min new nil panic print println real recover rune string " +
	"true uint uint8 uint16 uint32 uint64 uintptr "

// standardInterfaces lists the method sets, as name/parameters, that the standard library
// and the common codecs look for. Those made of smaller ones are left out.
const standardInterfaces = "Accept/0,Addr/0,Close/0 Add/4,Double/2,IsOnCurve/2,Params/0,ScalarBaseMult/1,ScalarMult/3 Alignof/1,Offsetsof/1,Sizeof/1 " +
	"AppendBinary/1 AppendText/1 AppendUint16/2,AppendUint32/2,AppendUint64/2,String/0 As/1,Error/0 " +
	"At/2,Bounds/0,ColorIndexAt/2,ColorModel/0 At/2,Bounds/0,ColorModel/0 At/2,Bounds/0,ColorModel/0,RGBA64At/2 " +
	"At/2,Bounds/0,ColorModel/0,RGBA64At/2,Set/3,SetRGBA64/3 At/2,Bounds/0,ColorModel/0,Set/3 Begin/0,Close/0,Prepare/1 " +
	"BeginTx/2 BlockSize/0,Clone/0,Reset/0,Size/0,Sum/1,Write/1 BlockSize/0,CryptBlocks/2 BlockSize/0,Decrypt/2,Encrypt/2 " +
	"BlockSize/0,Read/1,Reset/0,Write/1 BlockSize/0,Reset/0,Size/0,Sum/1,Sum32/0,Write/1 " +
	"BlockSize/0,Reset/0,Size/0,Sum/1,Sum64/0,Write/1 BlockSize/0,Reset/0,Size/0,Sum/1,Write/1 Bytes/0,Encapsulate/0 " +
	"CheckNamedValue/1 Close/0 Close/0,ColumnTypeDatabaseTypeName/1,Columns/0,Next/1 " +
	"Close/0,ColumnTypeLength/1,Columns/0,Next/1 Close/0,ColumnTypeNullable/1,Columns/0,Next/1 " +
	"Close/0,ColumnTypePrecisionScale/1,Columns/0,Next/1 Close/0,ColumnTypeScanType/1,Columns/0,Next/1 " +
	"Close/0,Columns/0,HasNextResultSet/0,Next/1,NextResultSet/0 Close/0,Columns/0,Next/1 Close/0,Exec/1,NumInput/0,Query/1 " +
	"Close/0,LocalAddr/0,Read/1,RemoteAddr/0,SetDeadline/1,SetReadDeadline/1,SetWriteDeadline/1,Write/1 " +
	"Close/0,LocalAddr/0,ReadFrom/1,SetDeadline/1,SetReadDeadline/1,SetWriteDeadline/1,WriteTo/2 " +
	"Close/0,Read/1,ReadDir/1,Stat/0 Close/0,Read/1,Readdir/1,Seek/2,Stat/0 Close/0,Read/1,Stat/0 " +
	"Close/0,ReadRequestBody/1,ReadRequestHeader/1,WriteResponse/2 " +
	"Close/0,ReadResponseBody/1,ReadResponseHeader/1,WriteRequest/2 CloseNotify/0 ColumnConverter/1 Commit/0,Rollback/0 " +
	"Common/0,Size/0,String/0 Connect/1,Driver/0 Control/1,Read/1,Write/1 Convert/1 ConvertValue/1 Cookies/1,SetCookies/2 " +
	"Curve/0,ECDH/1,PublicKey/0 Deadline/0,Done/0,Err/0,Value/1 Decapsulate/1,Encapsulator/0 Decrypt/3,Public/0 Draw/4 " +
	"Enabled/2,Handle/2,WithAttrs/1,WithGroup/1 End/0,Pos/0 Error/0 Error/0,Is/1 Error/0,RuntimeError/0 Error/0,Temporary/0 " +
	"Error/0,Timeout/0 Error/0,Unwrap/0 Exec/2 ExecContext/2 ExecContext/3 Flag/1,Precision/0,Width/0,Write/1 Flush/0 " +
	"Format/2 Generate/2 Get/0,Put/1 Get/0,Set/1,String/0 Get/1,Put/2 Glob/1,Open/1 " +
	"Gname/0,IsDir/0,ModTime/0,Mode/0,Name/0,Size/0,Sys/0,Uname/0 GoString/0 GobDecode/1 GobEncode/0 HashFunc/0 " +
	"Header/0,Unwrap/0,Write/1,WriteHeader/1 Header/0,Write/1,WriteHeader/1 Hijack/0 Import/1 Import/1,ImportFrom/3 " +
	"Info/0,IsDir/0,Name/0,Type/0 Int63/0,Seed/1 IsDir/0,ModTime/0,Mode/0,Name/0,Size/0,Sys/0 IsValid/0 IsZero/0 " +
	"LastInsertId/0,RowsAffected/0 Len/0,Less/2,Pop/0,Push/1,Swap/2 Len/0,Less/2,Swap/2 Level/0 Lock/0,Unlock/0 LogValue/0 " +
	"Lstat/1,Open/1,ReadLink/1 MarshalBinary/0 MarshalJSON/0 MarshalTOML/0 MarshalText/0 MarshalXML/2 MarshalXMLAttr/1 " +
	"MarshalYAML/0 Network/0,String/0 Next/2,Start/1 NonceSize/0,Open/4,Overhead/0,Seal/4 Open/1 Open/1,ReadDir/1 " +
	"Open/1,ReadFile/1 Open/1,Stat/1 Open/1,Sub/1 OpenConnector/1 Ping/1 PrepareContext/2 Public/0,Sign/3 " +
	"Public/0,Sign/3,SignMessage/3 PublicSuffix/1,String/0 Push/2 " +
	"PutUint16/2,PutUint32/2,PutUint64/2,String/0,Uint16/1,Uint32/1,Uint64/1 Quantize/2 Query/2 QueryContext/2 QueryContext/3 " +
	"RGBA/0 Raw/0 Read/1 Read/1,ReadRune/0,SkipSpace/0,Token/2,UnreadRune/0,Width/0 ReadAt/2 ReadByte/0 " +
	"ReadByte/0,UnreadByte/0 ReadFrom/1 ReadRune/0 ReadRune/0,UnreadRune/0 Reset/2 ResetSession/1 RoundTrip/1 Scan/1 Scan/2 " +
	"Seek/2 ServeHTTP/2 Set/1,String/0 Signal/0,String/0 String/0 String/0,Underlying/0 SyscallConn/0 Token/0 Uint64/0 " +
	"UnmarshalBinary/1 UnmarshalJSON/1 UnmarshalTOML/1 UnmarshalText/1 UnmarshalXML/2 UnmarshalXMLAttr/1 UnmarshalYAML/1 " +
	"Value/0 Visit/1 Write/1 WriteAt/2 WriteByte/1 WriteString/1 WriteTo/1 XORKeyStream/2 "
