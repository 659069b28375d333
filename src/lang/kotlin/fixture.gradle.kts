plugins {
    id("java")
}

android {
    defaultConfig {
        minSdk = 21
    }
}

tasks.register<Copy>("docs") {
    into(stamp())
}

fun stamp() = "build/docs"
