<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>3.5.16</version>
    <relativePath/>
  </parent>
  <groupId>dev.jynx.examples</groupId>
  <artifactId>service</artifactId>
  <version>1</version>

  <properties>
    <java.version>17</java.version>
    <jynx.version>0.1.0</jynx.version>
    <!-- What ./dev dist wrote. Away from the checkout, pass -Djynx.repository=URL. -->
    <jynx.repository>${project.baseUri}../../build/dist/repo</jynx.repository>
  </properties>

  <repositories>
    <repository><id>jynx</id><url>${jynx.repository}</url></repository>
  </repositories>
  <pluginRepositories>
    <pluginRepository><id>jynx</id><url>${jynx.repository}</url></pluginRepository>
  </pluginRepositories>

  <dependencies>
    <dependency>
      <groupId>dev.jynx</groupId>
      <artifactId>jynx</artifactId>
      <version>${jynx.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-maven-plugin</artifactId>
      </plugin>
      <!-- After Spring Boot's, whose executable jar goes into the distribution. -->
      <plugin>
        <groupId>dev.jynx</groupId>
        <artifactId>jynx-maven-plugin</artifactId>
        <version>${jynx.version}</version>
        <configuration>
          <requirements>requirements.txt</requirements>
          <includePython>true</includePython>
        </configuration>
        <executions>
          <execution>
            <goals><goal>prepare</goal><goal>test</goal><goal>distribution</goal></goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
