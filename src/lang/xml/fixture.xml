<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="urn:shop">
  <version>1.0</version>
  <dependencies>
    <!-- For tests alone. -->
    <dependency>
      <groupId>org.junit</groupId>
      <artifactId>junit</artifactId>
    </dependency>
  </dependencies>
  <target name="bundle" if="a > b">
    <echo><![CDATA[ <not-an-element> ]]></echo>
  </target>
  <TextView android:id="@+id/total" />
</project>
