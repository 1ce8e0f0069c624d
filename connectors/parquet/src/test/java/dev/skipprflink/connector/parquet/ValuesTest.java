package dev.skipprflink.connector.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.shaded.org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.Group;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetWriter;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.iceberg.shaded.org.apache.parquet.io.LocalOutputFile;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fixtures come from src/test/python/write_fixtures.py. */
class ValuesTest {
  @Test
  void scalarsKeepTheirTypesAndValues() throws IOException {
    Read read = Read.all(Read.fixture("scalars"));

    assertThat(read.columns())
        .isEqualTo(
            "flag:boolean i8:int u16:int u32:long i64:long u64:decimal(20,0) f16:float f32:float"
                + " f64:double d9:decimal(9,2) d50:string text:string bytes:binary day:date t_ms:time"
                + " t_us:time ts_ms:timestamp ts_us:timestamptz no_values:int");
    assertThat(read.lines())
        .containsExactly(
            "{'flag':true,'i8':-128,'u16':0,'u32':0,'i64':-9223372036854775808,'u64':0,"
                + "'f16':0.33325195,'f32':0.1,'f64':-0.0,'d9':-0.01,'d50':'1"
                + "0".repeat(45)
                + ".0',"
                + "'text':'é\\'\\\\\\n\\u0000😀','bytes':'AP8=','day':'0001-01-01','t_ms':'00:00:00',"
                + "'t_us':'00:00:00.000001','ts_ms':'1969-12-31T23:59:59.999000',"
                + "'ts_us':'1969-12-31T23:59:59.999999Z'}",
            "{'flag':false,'i8':127,'u16':65535,'u32':4294967295,'i64':9223372036854775807,"
                + "'u64':18446744073709551615,'f16':-5.9604645E-8,'f32':'-Infinity','f64':'NaN',"
                + "'d9':1234.50,'d50':'-0.5','text':'','bytes':'','day':'9999-12-31',"
                + "'t_ms':'23:59:59.999000','t_us':'10:15:30.500000','ts_ms':'1970-01-01T00:00:00',"
                + "'ts_us':'2018-02-07T01:26:13.840001Z'}",
            "{}");
  }

  @Test
  void readsWhatDuckdbWrites() throws IOException {
    Read read = Read.all(Read.fixture("duckdb"));

    assertThat(read.columns())
        .isEqualTo(
            "id:string choice:string doc:string span:string d4:decimal(4,1) d18:decimal(18,3) d38:decimal(38,1)");
    assertThat(read.lines())
        .containsExactly(
            "{'id':'00112233-4455-6677-8899-aabbccddeeff','choice':'b','doc':'{\\'a\\': 1}',"
                + "'span':'P14M3DT4.5S','d4':-1.5,'d18':1.500,'d38':-1.5}");
  }

  @Test
  void int96IsATimestampOfAnyYear() throws IOException {
    assertThat(Read.all(Read.fixture("int96")))
        .isEqualTo(
            new Read(
                "ts:timestamp",
                List.of(
                    "{'ts':'1969-12-31T23:59:59.999999'}", "{'ts':'9999-12-31T23:59:59.999999'}")));
  }

  @Test
  void nullAndEmptyStayApartAtEveryDepth() throws IOException {
    Read read = Read.all(Read.fixture("nested"));

    assertThat(read.columns())
        .isEqualTo("grid:[[long]] riders:[{age:int tags:[string]}] map:[{key:int value:string}]");
    assertThat(read.lines())
        .containsExactly(
            "{'grid':[[1,null],[],null],'riders':[{'age':3,'tags':['a']},null,{}],"
                + "'map':[{'key':1,'value':'x'},{'key':2}]}",
            "{'grid':[],'map':[]}",
            "{'riders':[]}");
  }

  @Test
  void noNameOrValueIsLostOrBent() throws IOException {
    assertThat(Read.all(Read.fixture("awkward")).lines())
        .containsExactly(
            "{'a':0,'a_3':1,'a_2':2,'x.y':3,'':4,'q\\'\\n':5,'ns':'1969-12-31T23:59:59.999999',"
                + "'ns_nanos_2':999,'ns_nanos':7,'list':['1970-01-01T00:00:00.000001Z']}",
            "{'list':['1970-01-01T00:00:00.000001Z and 1 ns'],'far':'+10000-01-01'}",
            "{'bad':'\uFFFD'}");
  }

  @Test
  void listsAndMapsInTheirOlderForms(@TempDir Path folder) throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            """
        message m {
          repeated int32 bare;
          optional group two (LIST) { repeated int32 item; }
          optional group avro (LIST) { repeated group array { required int32 n; } }
          optional group thrift (LIST) { repeated group thrift_tuple { required int32 n; } }
          optional group deep (LIST) { repeated group array (LIST) { repeated int32 array; } }
          optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
          optional group set (MAP_KEY_VALUE) { repeated group map { required int32 k; } }
        }""");
    Group row = new SimpleGroup(schema).append("bare", 1).append("bare", 2);
    row.addGroup("two").append("item", 3).append("item", 4);
    row.addGroup("avro").addGroup(0).append("n", 5);
    row.addGroup("thrift").addGroup(0).append("n", 6);
    row.addGroup("deep").addGroup(0).append("array", 7);
    row.addGroup("hive").addGroup(0).append("array_element", 8);
    row.addGroup("set").addGroup(0).append("k", 9);
    Path file = folder.resolve("old.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .build()) {
      writer.write(row);
      writer.write(new SimpleGroup(schema));
    }

    Read read = Read.all(file);

    assertThat(read.columns())
        .isEqualTo(
            "bare:[int] two:[int] avro:[{n:int}] thrift:[{n:int}] deep:[[int]] hive:[int] set:[{key:int}]");
    assertThat(read.lines())
        .containsExactly(
            "{'bare':[1,2],'two':[3,4],'avro':[{'n':5}],'thrift':[{'n':6}],'deep':[[7]],'hive':[8],'set':[{'key':9}]}",
            "{'bare':[]}");
  }
}
