/** GPU compute with nothing to install. Run with {@code --enable-native-access=zekit}. */
module zekit {
    exports zekit;
}
